// Terms in a lesson's prose, which show their definitions on hover, tap or focus.

const PROSE = ".output > .markdown, .output > div[style] > .markdown";
const NOT_PROSE = "a, button, code, details, em, h1, h2, h3, h4, label, pre, th, .arithmatex, .ml-card, .ml-exercise";

/** Finds the terms that apply in one lesson. The longest spelling wins, and a plural counts. */
class TermFinder {
  constructor(terms, lesson) {
    const table = (kept, key) => new Map(kept.flatMap((term) => (term[key] ?? []).map((word) => [plainSpelling(word), term])));
    this.bold = table(terms.filter((term) => term.lesson === lesson), "bold");
    this.anywhere = table(terms.filter((term) => appliesIn(term, lesson)), "also");
    // Every spelling is matched, so that a short term is never marked inside a longer one.
    const spellings = terms.flatMap((term) => term.also ?? []).sort((a, b) => b.length - a.length);
    const patterns = spellings.map((word) =>
      word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/[\s–-]+/g, "[\\s–-]+").replace(/['’]/g, "['’]"),
    );
    this.pattern = new RegExp(`(?<![\\w–-])(?:${patterns.join("|") || "$^"})(?:e?s)?(?![\\w²+–-])`, "gi");
  }

  static named(table, text) {
    const word = plainSpelling(text);
    return table.get(word) ?? table.get(word.replace(/s$/, "")) ?? table.get(word.replace(/es$/, ""));
  }

  /** Each term in a text node, with where it starts and its words there. */
  find({ data, parentElement }) {
    const bold = parentElement.matches("strong") && TermFinder.named(this.bold, parentElement.textContent);
    if (bold) return [{ term: bold, index: 0, words: data }];
    const found = [...data.matchAll(this.pattern)];
    return found.map(({ 0: words, index }) => ({ term: TermFinder.named(this.anywhere, words), index, words }));
  }
}

/**
 * marimo's React owns the prose's text nodes, so none is moved or split. It is emptied, and a marked
 * copy is put after it. If React changes a block, the copies go and the block is marked afresh.
 */
const marking = {
  blocks: new WeakMap(), // for each marked block, its copies and its observer

  load() {
    const index = courseIndex.get("terms");
    if (!index || ["index", "reference"].includes(thisLesson())) return;
    this.finder = new TermFinder(index.terms, thisLesson().replace(/^lab-/, ""));
    for (const block of document.querySelectorAll(PROSE)) this.unmark(block);
    this.dress();
  },

  dress() {
    const blocks = this.finder ? [...document.querySelectorAll(PROSE)] : [];
    const first = blocks.findIndex((block) => !this.blocks.has(block));
    if (first < 0) return;
    const seen = new Set(); // in this section, which may span several blocks
    for (const block of blocks.slice(0, first)) {
      for (const node of block.querySelectorAll("h2, h3, .ml-term")) node.term ? seen.add(node.term) : seen.clear();
    }
    for (const block of blocks.slice(first)) this.mark(block, seen);
  },

  mark(block, seen) {
    this.unmark(block);
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const copies = [];
    for (const node of nodes) {
      if (node.parentElement.closest("h2, h3")) seen.clear();
      if (node.parentElement.closest(NOT_PROSE)) continue;
      const found = this.finder.find(node).filter(({ term }) => term && !seen.has(term) && seen.add(term));
      if (found.length) copies.push([node, this.copy(node, found)]);
    }
    const observer = new MutationObserver(() => (this.unmark(block), this.dress()));
    observer.observe(block, { childList: true, characterData: true, subtree: true });
    this.blocks.set(block, { copies, observer });
  },

  copy(node, found) {
    const copy = element("span");
    let done = 0;
    for (const { term, index, words } of found) {
      const mark = element("span", { className: "ml-term", role: "button", tabIndex: 0, ariaExpanded: "false", term }, words);
      copy.append(node.data.slice(done, index), mark);
      done = index + words.length;
    }
    copy.append(node.data.slice(done));
    node.after(copy);
    node.data = "";
    return copy;
  },

  unmark(block) {
    const { copies = [], observer } = this.blocks.get(block) ?? {};
    observer?.disconnect();
    for (const [node, copy] of copies) {
      node.data ||= copy.textContent;
      copy.remove();
    }
    this.blocks.delete(block);
  },
};

/** The one popover, beside the term that it explains. */
const definition = {
  show(mark) {
    clearTimeout(this.timer);
    if (this.mark === mark) return;
    this.hide();
    const { term } = mark;
    const where = term.lesson === thisLesson() ? "See the figure" : "See it in its lesson";
    this.box = element(
      "div",
      { id: "ml-definition", className: "ml-definition", popover: "manual", role: "note" },
      element("p", {}, element("b", {}, term.name), " ", element("span", { lang: "zh-Hans" }, term.chinese ?? "")),
      element("p", {}, term.definition),
      element("p", {}, linkTo(term, `${where} →`) ?? "", element("small", {}, term.model_translated ? "Chinese: model-translated" : "")),
    );
    document.body.append(this.box);
    this.box.showPopover();
    this.mark = mark;
    mark.ariaExpanded = "true";
    mark.setAttribute("aria-describedby", this.box.id);
    this.place();
  },

  /** Under the term if there is room, and always on the screen. */
  place() {
    if (!this.mark) return;
    const [at, { width, height }] = [this.mark, this.box].map((node) => node.getBoundingClientRect());
    if (at.bottom <= 0 || at.top > innerHeight) return void (this.box.style.top = "-100vh");
    const left = Math.min(at.left, document.documentElement.clientWidth - width - 8);
    const top = at.bottom + height + 12 < innerHeight ? at.bottom + 4 : at.top - height - 4;
    Object.assign(this.box.style, { left: `${Math.max(left, 8)}px`, top: `${Math.max(top, 8)}px` });
  },

  hide() {
    clearTimeout(this.timer);
    const { mark, box } = this;
    this.mark = this.box = null;
    box?.remove();
    mark?.removeAttribute("aria-describedby");
    update(mark, { ariaExpanded: "false" });
  },

  /** A pointer that only passes by opens nothing, and has time to cross to the popover. */
  hover({ target, pointerType, buttons }) {
    if (pointerType !== "mouse" || buttons) return;
    clearTimeout(this.timer);
    if (target.term) this.timer = setTimeout(() => this.show(target), 250);
    else if (this.mark && !this.box.contains(target) && !this.hasKeyboard) this.timer = setTimeout(() => this.hide(), 300);
  },

  get hasKeyboard() {
    return this.mark.matches(":focus-visible") || this.box.contains(document.activeElement);
  },

  /** Enter goes to the popover's link. Tab and Escape carry on from the term. */
  key(event) {
    if (event.target.term && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      this.show(event.target);
      this.box.querySelector("a")?.focus();
    } else if (this.mark && ["Escape", "Tab"].includes(event.key)) {
      if (this.box.contains(event.target)) this.mark.focus();
      if (event.key === "Escape") event.stopPropagation();
      this.hide();
    }
  },
};

features.push({
  start({ signal }) {
    const on = (type, listener) => document.addEventListener(type, listener, { signal, capture: true });
    const load = () => marking.load();
    const connect = () => (courseIndex.ask("terms", load), load());
    on("mllib-index", connect);
    connect();

    const follow = ({ target }) => (target.term ? definition.show(target) : definition.box?.contains(target) || definition.hide());
    on("click", follow);
    on("focusin", follow);
    on("pointerover", (event) => definition.hover(event));
    on("keydown", (event) => definition.key(event));
    on("scroll", () => definition.place());
  },

  dress: () => marking.dress(),
});
