// A figure: its panels, its sentence, and the marks that say whether it is current.

const figures = new Set();
const UNFINISHED = "This figure was not finished when the page was printed. The lesson's Print button waits for every figure.";

class FigureView {
  constructor(model, host) {
    this.model = model;
    const { name, description, rows } = model.get("figure");
    this.name = name;
    const views = rows.map((row) => row.map((p) => new (p.spec ? ChartView : p.plain ? PlotView : ListingView)(p)));
    this.panels = views.flat();
    this.entries = new Entries();
    this.pinned = {};

    const lines = views.map((row) => element("div", { className: row.length > 2 ? "row crowded" : "row" }, ...row.map((p) => p.node)));
    this.body = element("div", { className: "body", role: "group", ariaLabel: description }, ...lines);
    this.bar = element("div", { className: "progress" });
    this.problem = element("div", { className: "problem", role: "alert" });
    this.says = element("p", { className: "says", ariaLive: "polite" });
    const note = element("p", { className: "unfinished" }, UNFINISHED);
    const footer = element("figcaption", {}, this.says, this.tools());
    this.node = element("figure", { className: "figure" }, this.bar, this.body, this.problem, note, footer);
    this.node.dataset.name = name;
    host.append(this.node);
    this.shown = { state: "waiting" };
    this.hideDefaults = Boolean(kernel.frames); // in a live site, the page's own frame is not that of a link's settings
    this.mark();

    this.observers = [
      new ResizeObserver(() => this.resize()),
      new IntersectionObserver(
        (changes) => {
          this.near = changes.at(-1).isIntersecting;
          kernel.tell();
          this.refresh();
        },
        { rootMargin: "100px", scrollMargin: "100px" },
      ),
    ];
    for (const { box } of this.panels) this.observers[0].observe(box);
    this.observers[1].observe(this.node);
  }

  tools() {
    const button = (label, title, onclick) => element("button", { title, onclick, name: label }, label);
    const files = { PNG: [`${this.name}.png`, pictureOf], CSV: [`${this.name}.csv`, numbersOf] };
    const texts = Object.entries(this.model.get("figure").downloads).map(([label, file]) => [
      label,
      [file, () => new Blob([this.entries.get(file.split(".")[0]) ?? ""])],
    ]);
    this.savers = [...texts, ...Object.entries(files)].map(([label, [file, make]]) =>
      button(label, `Save ${file}, once the figure is finished`, async () => download(file, await make(this))),
    );
    const tools = [...this.savers];
    this.pinnable = this.panels.flatMap(({ panel }) => panel.pinned ?? []);
    if (this.pinnable.length && kernel.isLive) {
      this.pin = button("Pin", "Keep these curves, to compare with the next", () => this.togglePin());
      tools.unshift(this.pin);
    }
    return element("div", { className: "tools" }, ...tools);
  }

  togglePin() {
    const pinning = Object.keys(this.pinned).length === 0;
    const copies = this.pinnable.map((name) => [`${name}:pinned`, this.entries.json[name]]);
    this.pinned = pinning ? Object.fromEntries(copies) : {};
    this.pinnedAt = controls.described(this.name).map((pair) => pair.join(" = ")).join("; ");
    setText(this.pin, pinning ? "Unpin" : "Pin");
    this.refresh();
  }

  get frame() {
    return kernel.frames?.get(this.name) ?? this.model.get("frame");
  }

  /** Whether Python's newest frame was made for other settings than the controls now show. */
  get isBehind() {
    return this.frame.state !== "waiting" && controls.differing(this.frame.settings).length > 0;
  }

  /** Whether it shows Python's last word on the controls as they stand. */
  get isFinished() {
    return !this.drawing && this.shown.serial === this.frame.serial && ["done", "problem"].includes(this.node.dataset.state);
  }

  /** Say whether the picture is current. It is finished only if it belongs to the controls on screen. */
  mark() {
    const state = controls.differing(this.shown.settings).length ? "waiting" : this.shown.state;
    this.node.dataset.state = state;
    const own = this.model.get("frame");
    this.hideDefaults &&= (this.shown === own || this.shown.state === "waiting") && controls.differing(own.settings).length > 0;
    this.node.classList.toggle("blank", this.hideDefaults);
    for (const button of this.savers) update(button, { disabled: state !== "done" });
    update(this.pin, { disabled: state !== "done" && Object.keys(this.pinned).length === 0 });
    if (state !== "waiting") this.markPrompt();
    else this.slow ??= setTimeout(() => this.node.classList.add("slow"), 250); // a quick update shows no mark
  }

  markPrompt() {
    clearTimeout(this.slow);
    this.slow = null;
    this.node.classList.remove("slow");
  }

  /** Draw again, at the size that the page now gives it. */
  resize(evenIfFar = false) {
    this.releaseRoom();
    for (const panel of this.panels) panel.measure();
    return this.refresh(evenIfFar);
  }

  /** Draw it for print, or for the screen again. On paper, a note replaces a picture that is not finished. */
  async setPaper(on) {
    this.node.classList.toggle("paper", on);
    const settle = () => {
      this.node.classList.toggle("finished", this.isFinished);
      for (const panel of this.panels) panel.shrinkToFit?.(on);
    };
    settle(); // Firefox's own Print does not wait for the rest
    await this.resize(on);
    settle();
  }

  /** Draw the newest frame. Frames that arrive meanwhile replace one another. */
  async refresh(evenIfFar = false) {
    this.dirty = true;
    if (this.drawing || !(this.near || evenIfFar)) return;
    this.drawing = true;
    try {
      while (this.dirty) {
        this.dirty = false;
        await this.draw(this.frame);
      }
    } catch (error) {
      this.report({ state: "problem", says: `This figure could not be drawn: ${error.message}` });
      throw error;
    } finally {
      this.drawing = false;
    }
  }

  async draw(frame) {
    const entries = new Entries({ ...frame.entries, ...this.pinned });
    const updates = await Promise.all(this.panels.map((panel) => panel.prepare(entries)));
    this.entries = entries;
    for (const panel of this.panels) panel.entries = entries;
    await Promise.all(updates.map((show) => show()));
    const explained = new Set();
    for (const panel of this.panels) panel.label(entries, explained);
    this.report(frame);
    this.node.dispatchEvent(new CustomEvent("mllib-frame", { bubbles: true, composed: true, detail: frame }));
  }

  report(frame) {
    const { state, says, progress, serial, request } = frame;
    if (state !== "waiting" && serial !== this.shown.serial) this.markPrompt(); // a drag is being followed
    this.shown = frame;
    this.mark();
    Object.assign(this.node.dataset, { serial, request });
    this.bar.style.setProperty("--progress", progress);
    setText(this.problem, state === "problem" ? says : "");
    this.problem.classList.toggle("aside", Object.keys(frame.entries ?? {}).length > 0); // points are on show
    if (state === "waiting") return;
    const working = `Still computing: ${Math.floor(100 * progress)}% of the way.`;
    const text = { done: says, partial: working, problem: "" }[state].replace(/(?<=^|[\s(*[=])-(?=\d)/g, "−");
    const parts = text.split(/\*\*(.+?)\*\*/).map((part, i) => (i % 2 ? element("b", {}, part) : part));
    if (state === "done" && Object.keys(this.pinned).length) {
      parts.push(element("span", { className: "pinned" }, ` Faint curves: pinned at ${this.pinnedAt}.`));
    }
    this.says.ariaBusy = state === "partial";
    this.says.replaceChildren(...parts);
    // Room once taken is kept, so that text of different lengths does not jiggle the page.
    requestAnimationFrame(() => {
      const heights = this.texts.map((node) => node.offsetHeight);
      this.texts.forEach((node, i) => (node.style.minHeight = `${heights[i]}px`));
    });
  }

  releaseRoom() {
    for (const node of this.texts) node.style.minHeight = "";
  }

  get texts() {
    return [this.says, ...this.panels.map(({ key }) => key)];
  }

  close() {
    for (const observer of this.observers) observer.disconnect();
    for (const panel of this.panels) panel.close();
  }
}

function mountFigure({ model, el }) {
  const figure = new FigureView(model, el);
  const refresh = () => figure.refresh();
  figures.add(figure);
  model.on("change:frame", refresh);
  return () => {
    model.off("change:frame", refresh);
    figures.delete(figure);
    figure.close();
  };
}
