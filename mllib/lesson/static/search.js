// Search, from any page: lessons, terms, headings, formulas and derivations, in English or Chinese.

const MOST_RESULTS = 30;
const RESULT_KINDS = { lesson: "Page", term: "Term", formula: "Formula", derivation: "Derivation", heading: "Section" };
const RANK = { exact: 0, start: 1, words: 2, inside: 3, related: 4, mentioned: 5, none: 6 };
const HAN = /\p{Script=Han}/u;

/** Everything that can be found, with its `names` and its other `text` in plain spelling. */
function searchEntries({ terms }, { places, titles }) {
  return [
    ...Object.entries(titles).map(([lesson, title]) => ({ kind: "lesson", lesson, title })),
    ...terms.filter((term) => titles[term.lesson]).map((term) => ({ ...term, kind: "term", title: term.name })),
    ...places,
  ].map((entry) => {
    const { title, also = [], bold = [], chinese = "", definition = "", tex = "" } = entry;
    const names = [title, ...also, ...bold, ...chinese.split(/[；;]/)].map(plainSpelling).filter(Boolean);
    return { ...entry, names, text: plainSpelling([...names, definition, tex, titles[entry.lesson]].join(" ")) };
  });
}

/** English is matched from the start of each word. Chinese has no spaces, and is matched anywhere. */
function rankOf({ names, text }, query) {
  const hasWords = (name) => query.split(" ").every((word) => ` ${name}`.includes(HAN.test(word) ? word : ` ${word}`));
  const joined = (words) => words.replaceAll(" ", "");
  const [wanted, wholes] = [joined(query), names.map(joined)];
  if (wholes.some((name) => [name, `${name}s`, `${name}es`].includes(wanted))) return RANK.exact;
  if (wholes.some((name) => name.startsWith(wanted))) return RANK.start;
  if (names.some(hasWords)) return RANK.words;
  if (wholes.some((name) => HAN.test(name) && wanted.includes(name))) return RANK.inside;
  return hasWords(text) ? RANK.mentioned : RANK.none;
}

/** The best first. The terms that match best bring in the places that name them or hold their figures. */
function searchFor(typed, entries) {
  const query = plainSpelling(typed);
  if (!query) return [];
  const ranked = entries.map((entry) => ({ entry, rank: rankOf(entry, query) }));
  const terms = ranked.filter(({ entry, rank }) => entry.kind === "term" && rank <= RANK.inside);
  const best = Math.min(...terms.map(({ rank }) => rank));
  for (const { entry: term } of terms.filter(({ rank }) => rank === best)) {
    const spellings = (term.also ?? []).map(plainSpelling);
    for (const result of ranked.filter(({ entry, rank }) => entry.kind !== "term" && rank > RANK.related)) {
      const { lesson, figure, kind, names } = result.entry;
      const showsIt = lesson === term.lesson && (kind === "lesson" || (kind === "heading" && figure && figure === term.figure));
      const namesIt = appliesIn(term, lesson) && spellings.some((word) => ` ${names[0]}`.includes(` ${word}`));
      if (showsIt || namesIt) result.rank = RANK.related;
    }
  }
  const found = ranked.filter(({ rank }) => rank < RANK.none);
  return found.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry);
}

const search = {
  open() {
    if (!this.dialog) this.build();
    definition.hide();
    if (!this.dialog.open) this.dialog.showModal();
    this.field.select();
    if (!courseIndex.get("terms")) courseIndex.ask("terms", this.refresh);
    courseIndex.ask("places", this.refresh);
    this.refresh();
  },

  build() {
    this.field = element("input", {
      type: "text",
      role: "combobox",
      placeholder: "A term, heading or formula · 也可输入中文",
      ariaLabel: "Search the course",
      autocomplete: "off",
      spellcheck: false,
      oninput: ({ isComposing }) => isComposing || this.list(),
      onkeydown: (event) => this.key(event),
    });
    this.field.addEventListener("compositionend", () => this.list());
    this.field.setAttribute("aria-controls", "ml-results");
    this.results = element("div", { id: "ml-results", role: "listbox", ariaLabel: "Results", tabIndex: -1 });
    this.status = element("p", { role: "status" });
    this.foot = element("footer");
    const close = element("button", { className: "ml-button", onclick: () => this.dialog.close() }, "Close");
    const parts = [element("header", {}, this.field, close), this.status, this.results, this.foot];
    this.dialog = document.body.appendChild(element("dialog", { className: "ml-search", ariaLabel: "Search" }, ...parts));
    this.dialog.addEventListener("click", ({ target }) => target === this.dialog && this.dialog.close());
    this.dialog.onkeydown = (event) => event.stopPropagation(); // the page's own keys wait
  },

  refresh() {
    const [terms, places] = ["terms", "places"].map(courseIndex.get);
    search.entries = terms && places && searchEntries(terms, places);
    search.foot.replaceChildren(
      ...(terms?.problems ?? []).map((problem) => element("p", { className: "ml-note" }, problem)),
      linkTo({ lesson: "reference" }, "Glossary and formula sheet →") ?? "",
      element("small", {}, terms?.terms.some((term) => term.model_translated) ? "The Chinese that comes with mllib is model-translated." : ""),
    );
    search.list();
  },

  list() {
    const typed = this.field.value.trim();
    const isServed = ({ lesson }) => lesson === thisLesson() || address.lesson(lesson) !== null;
    const found = searchFor(typed, this.entries?.filter(isServed) ?? []);
    this.results.replaceChildren(...found.slice(0, MOST_RESULTS).map((entry, k) => this.result(entry, k)));
    const count = found.length > MOST_RESULTS ? `The best ${MOST_RESULTS} of ${found.length}` : found.length;
    const outcome = found.length ? `${count} result${found.length > 1 ? "s" : ""}` : `Nothing was found for “${typed}”.`;
    setText(this.status, !this.entries ? "Reading the course…" : typed ? outcome : "Try “overfitting”, “softmax” or “梯度”.");
    this.field.ariaExpanded = String(found.length > 0);
    this.choose(0);
  },

  result({ kind, lesson, figure, title, chinese = "", definition, tex }, k) {
    const source = kind === "lesson" ? "" : ` · ${courseIndex.get("places").titles[lesson]}`;
    const link = linkTo(
      ["heading", "derivation"].includes(kind) ? { lesson, title } : { lesson, figure },
      element("span", {}, element("b", {}, title.replace(/[$\\]/g, "")), " ", element("span", { lang: "zh-Hans" }, chinese)),
      element("small", {}, RESULT_KINDS[kind] + source),
    );
    if (definition) link.append(element("div", {}, definition));
    if (tex) {
      const { innerHTML } = element("p", {}, tex);
      link.append(element("div", { innerHTML: courseIndex.get("places").formula.replace("TEX", () => innerHTML) }));
    }
    return Object.assign(link, { id: `ml-result-${k}`, role: "option", tabIndex: -1 });
  },

  choose(k) {
    const options = [...this.results.children];
    this.chosen = (k + options.length) % options.length;
    options.forEach((option, at) => (option.ariaSelected = String(at === this.chosen)));
    this.field.setAttribute("aria-activedescendant", options[this.chosen]?.id ?? "");
    options[this.chosen]?.scrollIntoView({ block: "nearest" });
  },

  /** While an input method is composing, these keys are its own. Safari says so only by the code 229. */
  key(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || event.keyCode === 229 || !(by || event.key === "Enter")) return;
    event.preventDefault();
    if (by) this.choose(this.chosen + by);
    else this.results.children[this.chosen]?.click();
  },
};

Object.assign(actions, {
  search: () => search.open(),

  /** The reference's formula sheet, without the rest of its page. */
  printSheet() {
    document.documentElement.classList.add("ml-sheet-only");
    addEventListener("afterprint", () => document.documentElement.classList.remove("ml-sheet-only"), { once: true });
    print();
  },
});

features.push({
  start({ model, signal }) {
    if (model.get("editing")) return; // marimo's editor has its own uses for these keys
    const listener = (event) => {
      const [target] = event.composedPath();
      const command = event.ctrlKey || event.metaKey;
      if (event.key !== (command ? "k" : "/") || target.isContentEditable || target.matches?.("input, textarea")) return;
      event.preventDefault();
      event.stopPropagation();
      search.open();
    };
    document.addEventListener("keydown", listener, { signal, capture: true });
  },
});
