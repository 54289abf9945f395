// A lesson in a live site: this page is the static copy, and Python starts behind it in a worker. See site/worker.py.

const WAKING = "The controls are waking up. You can move them now.";
const FAILED = "Python could not run in this browser, so the figures cannot follow the controls. Check your connection, and reload the page.";

const workerKernel = {
  isLive: true,
  isServing: true,
  frames: new Map(), // by figure: those that replace the page's own
  linked: new Map(), // by control: the address's tokens that it does not show yet
  moves: {},

  start(model, signal) {
    const { worker, failed } = globalThis.mllibPython; // the page has started it, before this script was read
    Object.assign(this, { worker, linked: new Map(address.query) });
    worker.onmessage = ({ data }) => this.hear(JSON.parse(data), model);
    failed.then(({ message }) => this.hear({ failure: message ?? "The worker did not load." }));
    worker.postMessage({ lesson: document.documentElement.dataset.python, query: Object.fromEntries(this.linked) });
    notice.show(WAKING, "quiet");
    marimo.onValue(([node]) => this.isShowingLink || this.move(node.dataset.control), signal);
    setInterval(() => [...figures].some(isUnfinished) && this.tell(), 1000);
  },

  /** Put the address's settings on the controls that are on the page by now. Python reads any that are not exact. */
  dress() {
    marimo.stopSending();
    for (const [name, token] of this.linked) {
      const node = controls.node(CSS.escape(name));
      if (!node || !marimo.isMounted(node) || !controls.allows(node, token)) continue;
      this.linked.delete(name);
      this.isShowingLink = true;
      controls.set(name, token);
      this.isShowingLink = false;
    }
  },

  move(name) {
    this.linked.delete(name);
    this.moves[name] = controls.get(name);
    queueMicrotask(() => this.sendMoves()); // a preset's moves go together
  },

  /** One message at a time. Moves made meanwhile replace one another, so Python never falls behind a drag. */
  sendMoves() {
    if (this.isBusy || Object.keys(this.moves).length === 0) return;
    this.tell({ tokens: this.moves });
    Object.assign(this, { moves: {}, isBusy: true });
  },

  tell(more = {}) {
    this.worker.postMessage(JSON.stringify({ ...whatIsSeen(), ...more }));
  },

  hear({ figure, frame, heard, correction, awake, notes, failure }, model) {
    if (frame) this.show(figure, frame);
    if (heard) this.isBusy = false;
    if (correction) this.correct(...correction);
    if (awake) {
      model.set("notes", [...model.get("notes"), ...notes]);
      notice.show("");
      this.tell();
    }
    if (failure) {
      console.error(failure);
      notice.show(FAILED);
    }
    this.sendMoves();
  },

  /** Its numbers go on from those of the frame that the page came with. */
  show(name, frame) {
    const figure = [...figures].find((figure) => figure.name === name);
    const entries = frame.state === "waiting" && figure ? figure.frame.entries : frame.entries;
    this.frames.set(name, { ...frame, entries, serial: frame.serial + 1000, request: frame.request + 1000 });
    figure?.refresh();
  },

  /** Python took another value than the one asked for, such as the nearest step. */
  correct(name, asked, taken) {
    if ((controls.get(name) ?? asked) !== asked) return;
    this.linked.set(name, taken);
    this.dress();
    address.keep();
    for (const figure of figures) figure.mark();
  },
};
