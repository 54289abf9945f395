// Reading and setting the page's named controls, by the tokens that links use.

const abouts = new WeakMap();
const controlNodes = new Map(); // every frame looks up each of its controls

const controls = {
  all: (root = document) => [...root.querySelectorAll("[data-control]")],

  node(name) {
    if (!controlNodes.get(name)?.isConnected) controlNodes.set(name, document.querySelector(`[data-control="${name}"]`));
    return controlNodes.get(name);
  },

  about(node) {
    if (abouts.get(node)?.json !== node.dataset.about) {
      const about = JSON.parse(node.dataset.about);
      abouts.set(node, { ...about, labels: about.labels ?? about.tokens, json: node.dataset.about });
    }
    return abouts.get(node);
  },

  /** The position of the current value among the control's values. */
  position(node) {
    const { kind, labels } = this.about(node);
    const value = marimo.value(node);
    return kind === "menu" ? labels.indexOf(value?.[0]) : Number(value);
  },

  get(name) {
    const node = this.node(name);
    if (node && kernel.linked?.has(name)) return kernel.linked.get(name);
    if (!node || !marimo.isMounted(node)) return undefined;
    const { kind, tokens } = this.about(node);
    return kind === "points" ? marimo.value(node) : tokens[this.position(node)];
  },

  allows(node, token) {
    const { kind, tokens, most } = this.about(node);
    return kind === "points" ? token.split("*").length <= most : tokens.includes(token);
  },

  set(name, token) {
    const node = this.node(name);
    if (!node || !kernel.isLive || this.get(name) === token || !this.allows(node, token)) return;
    const { kind, tokens, labels } = this.about(node);
    const at = tokens.indexOf(token);
    marimo.setValue(node, { slider: at, menu: [labels[at]], switch: at === 1, points: token }[kind]);
  },

  setNearest(name, number) {
    if (!Number.isFinite(number)) return;
    const gap = (token) => Math.abs(Number(token) - number);
    const tokens = this.about(this.node(name)).tokens.filter((token) => !Number.isNaN(gap(token)));
    this.set(name, tokens.reduce((best, token) => (gap(token) < gap(best) ? token : best)));
  },

  /** The positions of a slider's values that exist at these settings, as its figure has said. */
  available(node) {
    const { tokens } = this.about(node);
    const values = figureOf(node)?.entries.get("available")?.[node.dataset.control];
    const listed = values && new Set(values.map((value) => plainToken(String(value ?? "none"))));
    return [...tokens.keys()].filter((at) => !listed || listed.has(plainToken(tokens[at])));
  },

  /** The token one step on or back, if there is one. A value that does not exist counts as the last that does. */
  neighbour(node, by) {
    const [positions, now] = [this.available(node), this.position(node)];
    return this.about(node).tokens[positions[positions.findLastIndex((at) => at <= now) + by]];
  },

  /** Move a slider by one step. False if it is already at that end. */
  step(node, by) {
    const next = this.neighbour(node, by);
    if (next !== undefined) this.set(node.dataset.control, next);
    return next !== undefined;
  },

  /** The names among `settings` whose controls now stand elsewhere. */
  differing(settings = {}) {
    return Object.keys(settings).filter((name) => {
      const token = this.get(name);
      return token !== undefined && plainToken(token) !== plainToken(settings[name]);
    });
  },

  numbers() {
    return Object.fromEntries(this.all().map(({ dataset: d }) => [d.control, Number(this.get(d.control))]));
  },

  /** The controls that are not at their defaults. */
  changed(root = document) {
    return this.all(root).filter((node) => ![undefined, this.about(node).default].includes(this.get(node.dataset.control)));
  },

  /** A figure's main controls and any others that have been changed, as [label, value]. */
  described(figure) {
    const card = cardOf(figure);
    const main = card.querySelector(":scope > .ml-toolbar");
    return [...new Set([...(main ? this.all(main) : []), ...this.changed(card)])]
      .filter((node) => this.about(node).kind !== "points" && getComputedStyle(node).display !== "none")
      .map((node) => [this.about(node).label, this.about(node).labels[this.position(node)]]);
  },

  /** Write a control's value beside it, and name it for screen readers. */
  dress(node) {
    const { kind, label, labels } = this.about(node);
    const input = marimo.input(node);
    if (!input) return;
    update(input, { ariaLabel: label });
    if (kind === "points") update(node.querySelector("button"), { disabled: !this.get(node.dataset.control) });
    if (kind !== "slider") return;
    const text = labels[this.position(node)];
    if (text === undefined) return; // marimo is replacing it
    update(node.querySelector(".ml-value").firstChild, { data: text });
    update(input, { ariaValueText: text });
  },
};

/** Python and JavaScript write some numbers differently, such as 1e-07. */
const plainToken = (token) => token.split(/[*_]/).map((part) => (part && Number(part)) || part.replace(/^-0$/, "0")).join();

const cardOf = (figure) => document.querySelector(`[data-figure="${figure}"]`);
const figureOf = (node) => [...figures].find(({ name }) => name === node.closest("[data-figure]").dataset.figure);
