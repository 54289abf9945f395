// A lab: the learner's progress, and hints that stay open when a check runs again.

const checkOf = (name) => document.querySelector(`[data-exercise="${CSS.escape(name)}"]`);
const openHints = new Set();
const hintKey = (fold) => `${fold.closest("[data-exercise]").dataset.exercise} ${fold.firstChild.textContent}`;

actions.exercise = (button) => checkOf(button.dataset.goesTo)?.scrollIntoView({ block: "center" });

features.push({
  start({ signal }) {
    const remember = ({ target }) => {
      if (target.matches?.("[data-exercise] details")) openHints[target.open ? "add" : "delete"](hintKey(target));
    };
    document.addEventListener("toggle", remember, { capture: true, signal });
  },

  dress() {
    if (!document.documentElement.toggleAttribute("data-lab", Boolean(document.querySelector(".ml-lab")))) return;
    for (const fold of document.querySelectorAll("[data-exercise] details")) {
      if (openHints.has(hintKey(fold))) fold.open = true;
    }
    const buttons = [...document.querySelectorAll("[data-goes-to]")];
    for (const { dataset } of buttons) dataset.state = checkOf(dataset.goesTo)?.dataset.state ?? "unwritten";
    const passed = buttons.filter(({ dataset }) => dataset.state === "passed").length;
    setText(document.querySelector(".ml-lab [role=status]"), `${passed} of ${buttons.length} done`);
  },
});
