// The lesson as slides, one for each experiment. Nothing is copied or moved: the rest of the page is hidden.

/** Each experiment, with the heading and the formulas of the section that it is in. */
function findSlides() {
  const slides = [];
  let section = [document.querySelector(".ml-heading")];
  for (const node of marimo.app.querySelectorAll(`[data-figure], ${marimo.HEADINGS}, ${marimo.FORMULAS}`)) {
    if (node.dataset.figure) slides.push({ name: node.dataset.figure, card: node, section });
    else if (node.closest(".ml-card, .ml-exercise, details")) continue;
    else if (node.matches(marimo.FORMULAS)) section.push(node);
    else section = [node];
  }
  return slides;
}

// A slide is laid out at some width, and then magnified to the screen's. So the narrower, the larger its text.
const SLIDE_WIDTHS = { least: 960, page: 1120, most: 2400, step: 32 };
const CHART_GROWTH = { least: 0.8, most: 2, step: 0.05 };
const SPARE_HEIGHT = 20; // for a sentence that gains a line
const SLIDE_KEY = "mllib-slide-v1";

const slideshow = {
  name: null, // of the experiment on show
  parts: [],

  start({ signal }) {
    const on = (type, listener) => addEventListener(type, (event) => this.name && listener(event), { signal, capture: true });
    on("keydown", (event) => this.press(event));
    on("click", ({ target }) => target.closest("a") && this.leave()); // such as a search result, on the page behind
    on("resize", () => this.fit());
    on("toggle", () => this.fit());
    on("fullscreenchange", () => document.fullscreenElement || this.leave()); // the browser keeps that Escape to itself
    on("mllib-frame", ({ target, detail }) => {
      const isLast = ["done", "problem"].includes(detail.state) && target.closest("[data-figure]") === cardOf(this.name);
      if (isLast && !this.isFitted) requestAnimationFrame(() => (this.fit(), (this.isFitted = true)));
    });
    this.rebuilt ??= new MutationObserver(() => this.arrange());
    this.grown ??= new ResizeObserver(() => requestAnimationFrame(() => this.name && this.room < 0 && this.fit()));
    const [{ type }] = performance.getEntriesByType("navigation");
    this.resumed = type === "reload" && this.storage?.getItem(SLIDE_KEY);
    if (!this.resumed) this.storage?.removeItem(SLIDE_KEY);
  },

  get storage() {
    return theme.storage && sessionStorage;
  },

  /** After a reload, go back to the same slide as soon as the page has it. */
  dress() {
    update(document.querySelector("[data-action=present]"), { hidden: !document.querySelector("[data-figure]") });
    if (this.resumed && cardOf(CSS.escape(this.resumed))) this.show(this.resumed);
  },

  enter() {
    const slides = findSlides();
    const slide = slides.find(({ card }) => card.getBoundingClientRect().bottom > 0) ?? slides[0];
    if (!slide) return;
    this.show(slide.name);
    actions.fullScreen();
  },

  show(name) {
    if (!this.name) this.open();
    player.stop();
    Object.assign(this, { name, resumed: null });
    this.storage?.setItem(SLIDE_KEY, name);
    this.arrange();
    if (!this.bar.contains(document.activeElement)) marimo.app.focus();
  },

  open() {
    const button = (action, label, ariaLabel = label) => {
      const node = element("button", { className: "ml-button", ariaLabel }, label);
      node.dataset.action = action;
      return node;
    };
    this.previous = button("previousSlide", "←", "Previous experiment");
    this.next = button("nextSlide", "→", "Next experiment");
    this.count = element("span", { role: "status" });
    const fullScreen = document.fullscreenEnabled ? [button("fullScreen", "Full screen")] : [];
    const items = [...fullScreen, this.previous, this.count, this.next, button("leaveSlides", "Leave")];
    document.documentElement.dataset.presenting = "";
    this.bar = document.body.appendChild(element("nav", { className: "ml-slide-bar", ariaLabel: "Slides" }, ...items));
    Object.assign(marimo.app, { tabIndex: -1 }).dataset.slide = "stage";
    this.rebuilt.observe(marimo.app, { childList: true, subtree: true });
  },

  /** Mark the slide's parts, and the elements that hold them. marimo may replace either at any time. */
  arrange() {
    const slides = findSlides();
    const at = slides.findIndex(({ name }) => name === this.name);
    if (at < 0) return;
    this.at = at;
    setText(this.count, `${at + 1} / ${slides.length}`);
    this.previous.ariaDisabled = at === 0;
    this.next.ariaDisabled = at === slides.length - 1;
    const parts = [...slides[at].section, slides[at].card];
    if (parts.length === this.parts.length && parts.every((part, i) => part === this.parts[i])) return;
    this.unmark();
    this.parts = parts;
    parts.forEach((part, i) => {
      part.dataset.slide = i === 0 ? "heading" : part.dataset.figure ? "figure" : "formula";
      for (let node = part.parentElement; node !== marimo.app; node = node.parentElement) node.dataset.slide = "holder";
      this.grown.observe(part);
    });
    this.fit();
  },

  unmark() {
    for (const node of marimo.app.querySelectorAll("[data-slide]")) delete node.dataset.slide;
    this.grown.disconnect();
    this.parts = [];
  },

  /** The height that the slide leaves unused, before it is magnified. */
  get room() {
    const [heading, card] = [this.parts[0], this.parts.at(-1)];
    const wide = this.parts.some((part) => part.offsetWidth > card.offsetWidth);
    return wide ? -1 : marimo.app.clientHeight - (card.offsetTop + card.offsetHeight) - heading.offsetTop;
  },

  /** Make the text as large as will fit, and then give the charts the height that is left. */
  fit() {
    if (!this.name) return;
    const figure = [...figures].find(({ name }) => name === this.name);
    const fits = (width, growth) => {
      this.bar.style.setProperty("--ml-scale", innerWidth / width);
      marimo.app.style.setProperty("--ml-scale", innerWidth / width);
      marimo.app.style.setProperty("--ml-growth", growth);
      const cutsTitle = figure?.panels.some(({ title }) => title.scrollWidth > title.clientWidth);
      return this.room >= SPARE_HEIGHT && !(cutsTitle && width < SLIDE_WIDTHS.page);
    };
    figure?.releaseRoom();
    let [width, growth] = [SLIDE_WIDTHS.least, CHART_GROWTH.least];
    while (!fits(width, growth) && width < SLIDE_WIDTHS.most) width += SLIDE_WIDTHS.step;
    while (growth < CHART_GROWTH.most && fits(width, growth + CHART_GROWTH.step)) growth += CHART_GROWTH.step;
    fits(width, growth);
    resolution.chosen = (resolution.screen * innerWidth) / width;
    this.isFitted = figure?.isFinished; // until then, its keys and sentence may be missing
    figure?.resize();
  },

  go(at) {
    const slides = findSlides();
    const { name } = slides[Math.min(Math.max(at, 0), slides.length - 1)];
    if (name !== this.name) this.show(name);
  },

  /** A clicker's keys always turn the slide. The others belong to a control or a plot that has the focus. */
  press(event) {
    const { key, target, shiftKey } = event;
    if (event.ctrlKey || event.altKey || event.metaKey || target.closest("dialog, [role=dialog], [popover]")) return;
    const isFree = [document.body, marimo.app].includes(target) || (this.bar.contains(target) && key !== " ");
    const free = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, " ": shiftKey ? -1 : 1, Home: -Infinity, End: Infinity };
    const by = { PageUp: -1, PageDown: 1, ...(isFree && free) }[key];
    if (!by && key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    if (by) this.go(this.at + by);
    else this.leave();
  },

  leave() {
    if (!this.name) return;
    const card = this.parts.at(-1);
    player.stop();
    address.keep(this.name);
    this.storage?.removeItem(SLIDE_KEY);
    this.name = null;
    this.rebuilt.disconnect();
    this.unmark();
    this.bar.remove();
    delete document.documentElement.dataset.presenting;
    for (const name of ["data-slide", "tabindex"]) marimo.app.removeAttribute(name);
    for (const name of ["--ml-scale", "--ml-growth"]) marimo.app.style.removeProperty(name);
    resolution.chosen = null;
    for (const figure of figures) figure.resize();
    if (this.at) card.scrollIntoView();
    else marimo.app.scrollTo(0, 0);
    Object.assign(card, { tabIndex: -1 }).focus({ preventScroll: true });
    if (document.fullscreenElement) document.exitFullscreen();
  },
};

features.push(slideshow);

Object.assign(actions, {
  present: () => slideshow.enter(),
  previousSlide: () => slideshow.go(slideshow.at - 1),
  nextSlide: () => slideshow.go(slideshow.at + 1),
  leaveSlides: () => slideshow.leave(),

  /** Where it is refused, the slides fill the window. */
  fullScreen() {
    marimo.app.focus();
    document.documentElement.requestFullscreen?.().catch(() => {});
  },
});
