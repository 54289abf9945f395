// Reading and setting the page's named controls, by the tokens that links use.
// This file alone knows how marimo keeps a control's value in the browser.

const abouts = new WeakMap();

const controls = {
  get registry() {
    return globalThis._marimo_private_UIElementRegistry;
  },

  all: (root = document) => [...root.querySelectorAll("[data-control]")],
  node: (name) => document.querySelector(`[data-control="${name}"]`),
  id: (node) => node.querySelector("marimo-ui-element").getAttribute("object-id"),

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
    const value = this.registry.lookupValue(this.id(node));
    return kind === "menu" ? labels.indexOf(value[0]) : Number(value);
  },

  get(name) {
    const node = this.node(name);
    if (!node) return undefined;
    const { kind, tokens } = this.about(node);
    return kind === "points" ? this.registry.lookupValue(this.id(node)) : tokens[this.position(node)];
  },

  set(name, token) {
    const node = this.node(name);
    if (!node || this.get(name) === token) return;
    const { kind, tokens, labels, most } = this.about(node);
    const at = tokens.indexOf(token);
    if (kind === "points" ? token.split("*").length > most : at < 0) return;
    const value = { slider: at, menu: [labels[at]], switch: at === 1, points: token }[kind];
    this.registry.broadcastValueUpdate(null, this.id(node), value);
  },

  setNearest(name, number) {
    if (!Number.isFinite(number)) return;
    const gap = (token) => Math.abs(Number(token) - number);
    const tokens = this.about(this.node(name)).tokens.filter((token) => !Number.isNaN(gap(token)));
    this.set(name, tokens.reduce((best, token) => (gap(token) < gap(best) ? token : best)));
  },

  /** Move a slider by some steps. False if it is already at that end. */
  step(node, by) {
    const next = this.about(node).tokens[this.position(node) + by];
    if (next !== undefined) this.set(node.dataset.control, next);
    return next !== undefined;
  },

  numbers() {
    return Object.fromEntries(this.all().map(({ dataset: d }) => [d.control, Number(this.get(d.control))]));
  },

  /** The controls that are not at their defaults. */
  changed(root = document) {
    return this.all(root).filter((node) => this.get(node.dataset.control) !== this.about(node).default);
  },

  /** A figure's main controls and any others that have been changed, in words. */
  summary(figure) {
    const card = cardOf(figure);
    const nodes = new Set([...this.all(card.querySelector(".ml-toolbar")), ...this.changed(card)]);
    return [...nodes]
      .filter((node) => this.about(node).kind !== "points")
      .map((node) => `${this.about(node).label} = ${this.about(node).labels[this.position(node)]}`)
      .join("; ");
  },

  /** Write a control's value beside it, and name it for screen readers. */
  dress(node) {
    const { kind, label, labels } = this.about(node);
    const shadow = node.querySelector("marimo-ui-element > *")?.shadowRoot;
    if (!shadow) return; // marimo is still drawing it
    const input = shadow.querySelector("[role=slider], [role=switch], select");
    update(input, { ariaLabel: label });
    if (kind === "points") update(node.querySelector("button"), { disabled: !this.get(node.dataset.control) });
    if (kind !== "slider") return;
    const text = labels[this.position(node)];
    if (text === undefined) return; // marimo is replacing it
    update(node.querySelector(".ml-value").firstChild, { data: text });
    update(input, { ariaValueText: text });
  },

  /** Call back with the nodes of any control whose value changes, by hand or through `set`. */
  onChange(callback, signal) {
    const listener = ({ detail }) => {
      const elements = document.querySelectorAll(`[data-control] > [object-id="${detail.objectId}"]`);
      callback([...elements].map((element) => element.parentElement));
    };
    document.addEventListener("marimo-value-ready", listener, { signal });
  },
};

const cardOf = (figure) => document.querySelector(`[data-figure="${figure}"]`);
