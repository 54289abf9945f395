// Keeping in touch with Python. A message can be lost in either direction, and so can the session.

const LOST =
  "This page has lost its server, so the figures cannot follow the controls. Your settings are kept, and it " +
  "will carry on when the server is back. If the server was stopped, start it again.";
const PATIENCE = 12; // beats that marimo may take to reconnect to a server that is up

const isUnfinished = ({ frame }) => ["waiting", "partial"].includes(frame.state);

/** Python serves the figures on screen first. Hearing nothing, it takes the visitor to have left. */
const whatIsSeen = () => ({ on_screen: [...figures].filter(({ near }) => near).map(({ name }) => name), hidden: document.hidden });

const marimoKernel = {
  start(model, signal) {
    Object.assign(this, { model, inDoubt: Boolean(this.model), behind: 0, unconnected: 0 });
    const hear = (message) => this.hear(message);
    model.on("msg:custom", hear);
    const timer = setInterval(() => this.beat(), 1000);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      model.off("msg:custom", hear);
    });
  },

  /** False in a static copy. */
  get isLive() {
    return Boolean(this.model?.get("visitor"));
  },

  /** Live, and not in marimo's editor, which looks after its own session, address and theme. */
  get isServing() {
    return this.isLive && !this.model.get("editing");
  },

  tell(more = {}) {
    if (this.isLive && marimo.isConnected) this.model.send({ ...whatIsSeen(), ...more });
  },

  /** Once a second. While anything may have been lost, ask Python what it has. */
  beat() {
    if (!this.isLive) return;
    this.behind = [...figures].some((figure) => figure.isBehind) ? this.behind + 1 : 0;
    const serials = [...figures].map(({ frame }) => frame.serial).join();
    this.inDoubt ||= !marimo.isConnected || (this.behind > 1 && serials === this.serials);
    this.serials = serials;
    if (this.inDoubt) this.recovery ??= this.recover().finally(() => (this.recovery = null));
    else if ([...figures].some(isUnfinished)) this.tell();
  },

  async recover() {
    if (this.isServing && !marimo.isInBrowser) {
      if (!(await marimo.serverIsUp())) return notice.show(LOST);
      this.unconnected = marimo.isConnected ? 0 : this.unconnected + 1;
      if (marimo.isConnected ? await marimo.serverRefuses() : this.unconnected > PATIENCE) return this.restart();
    }
    this.tell({ resume: true });
  },

  /** Python has sent every frame again, and says where it takes the controls to be. */
  hear({ settings }) {
    Object.assign(this, { inDoubt: false, behind: 0 });
    notice.show("");
    for (const name of controls.differing(settings)) marimo.setValue(controls.node(name), marimo.value(controls.node(name)));
  },

  restart() {
    address.write();
    location.reload();
  },
};

const kernel = document.documentElement.dataset.python ? workerKernel : marimoKernel;

/** One message for the whole page, fixed to the foot of the window. */
const notice = {
  show(textContent, tone = "") {
    this.node ??= document.body.appendChild(element("p"));
    update(this.node, { className: `ml-notice ${tone}`, role: tone ? "status" : "alert", textContent });
  },
};
