// What search and the definitions share: the course's index, and links to the things in it.

const courseIndex = {
  /** "terms" or "places", or null until Python has sent it. */
  get(part) {
    const value = globalThis.mllibIndex?.get(part);
    return value?.[part] ? value : null;
  },

  /** Ask Python to read a part, and call back when it changes. */
  ask(part, callback) {
    const model = globalThis.mllibIndex;
    model?.off(`change:${part}`, callback);
    model?.on(`change:${part}`, callback);
    if (!this.get(part)) model?.send({ part });
  },
};

const thisLesson = () => document.querySelector("[data-page]")?.dataset.page;

/** One form for all the ways to write something: capitals, hyphens, full-width letters, British or American. */
const plainSpelling = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/[^\p{L}\p{N}+]+/gu, " ")
    .replace(/(?<=[iy])z/g, "s")
    .replace(/centr(e|(?=ing))/g, "center")
    .replaceAll("centerd", "centered")
    .replace(/(?<=\p{L}{3})ou/gu, "o")
    .replaceAll("ll", "l")
    .trim();

const appliesIn = (term, lesson) => !term.only || term.only.includes(lesson);

/** A link to a figure, or else to a title in the text. Null if the lesson is not being served. */
function linkTo({ lesson, figure, title }, ...children) {
  const isHere = lesson === thisLesson();
  const page = isHere ? address.share(figure).href : address.lesson(lesson, figure);
  if (page === null) return null;
  const link = element("a", { href: page + (title ? `#find=${encodeURIComponent(title)}` : "") }, ...children);
  link.onclick = (event) => {
    if (!isHere || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    link.closest("dialog")?.close();
    definition.hide();
    const target = title ? titled(title) : figure ? cardOf(CSS.escape(figure)) : document.querySelector(".ml-heading");
    if (target) goTo(target);
  };
  return link;
}

/** The heading or fold with this title. Its formulas, if any, are compared by their letters. */
function titled(title) {
  const letters = (text) => plainSpelling(text).replaceAll(" ", "");
  const nodes = [...document.querySelectorAll(".output :is(h2, h3, h4, summary)")];
  const find = (test) => nodes.find((node) => test(letters(node.textContent)));
  return find((text) => text === letters(title)) ?? find((text) => text.includes(letters(title)));
}

/** Scroll there, and let the Tab key carry on from there. */
function goTo(node) {
  node.closest("details")?.setAttribute("open", "");
  node.scrollIntoView({ block: "start" });
  if (!node.matches("summary")) node.tabIndex = -1;
  node.focus({ preventScroll: true });
}

features.push({
  start() {
    this.title = new URLSearchParams(location.hash.slice(1)).get("find");
  },

  /** A search result's title comes into view once the page around it has its full length. */
  dress() {
    if (!this.title || !isLoaded()) return;
    const node = titled(this.title);
    this.title = null;
    if (node) goTo(node);
  },
});
