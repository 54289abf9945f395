// The page as a whole: it joins controls, figures and buttons.

/** marimo adds cells as they finish, so this runs again as the page grows. */
function dressPage() {
  kernel.dress?.();
  for (const node of controls.all()) controls.dress(node);
  update(marimo.app, { role: "main" });
  update(document.querySelector("[data-action=theme]"), { ariaPressed: String(isDark()) });
  if (document.querySelector("[data-upload]")) address.keep();
  for (const feature of features) feature.dress?.();
  if (kernel.isLive) return;
  for (const toolbar of document.querySelectorAll(".ml-toolbar")) toolbar.inert = true;
}

function controlChanged(nodes) {
  for (const node of nodes) {
    controls.dress(node);
    figureOf(node)?.mark();
  }
  if (kernel.isShowingLink) return;
  address.keep((nodes.find((node) => figureOf(node)?.near) ?? nodes[0]).closest("[data-figure]").dataset.figure);
  for (const other of controls.all()) {
    if (controls.about(other).resets?.includes(nodes[0].dataset.control)) controls.set(other.dataset.control, "");
  }
}

/** Arrow keys skip a slider's values that do not exist, as its buttons do. */
function stepByKey(event) {
  const node = event.target.closest?.(".ml-slider");
  const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
  if (!node || !by || event.shiftKey || controls.available(node).length === controls.about(node).tokens.length) return;
  event.stopPropagation();
  event.preventDefault();
  stepOnce(node, by);
}

/** marimo's slider would jump to a finger as it lands, though the finger may be about to scroll. */
function slideByTouch(event) {
  const node = event.target.closest?.(".ml-slider");
  if (!node || event.pointerType === "mouse" || event.target.closest("button")) return;
  event.stopPropagation();
  if (event.type !== "pointerdown") return;
  const { tokens } = controls.about(node);
  const { left, width } = node.getBoundingClientRect();
  const drag = ({ clientX }) => {
    const share = Math.min(Math.max((clientX - left - 8) / (width - 16), 0), 1);
    controls.set(node.dataset.control, tokens[Math.round(share * (tokens.length - 1))]);
  };
  followPress(event, { drag, tap: event.target.closest(".ml-caption") ? undefined : drag });
}

function mountPage({ model }) {
  const stop = new AbortController();
  const on = (type, listener, capture = false) => document.addEventListener(type, listener, { signal: stop.signal, capture });
  kernel.start(model, stop.signal);
  document.documentElement.dataset.mode = kernel.isServing ? "serving" : kernel.isLive ? "editing" : "static";
  if (!model.get("editing")) theme.start(stop.signal);
  for (const feature of features) feature.start?.({ model, signal: stop.signal });

  marimo.onValue(controlChanged, stop.signal);
  on("click", ({ target }) => {
    const button = target.closest?.("button[data-action]");
    if (button) actions[button.dataset.action](button);
    if (address.timer && target.closest?.("a")) address.write();
  });
  for (const type of ["pointerdown", "pointermove", "pointerup"]) on(type, slideByTouch, true);
  on("keydown", stepByKey, true);
  on("mllib-frame", ({ target, detail }) => {
    document.documentElement.toggleAttribute("data-drawn", true);
    player.drew(target.closest("[data-figure]"), detail);
  });

  const showNotes = () => {
    const notes = model.get("notes").map((note) => element("p", { className: "ml-note" }, note));
    document.querySelector(".ml-notes")?.replaceChildren(...notes);
  };
  model.on("change:notes", showNotes);
  showNotes();

  let target = address.query.get("at");
  let dressing;
  const grown = new MutationObserver((changes) => {
    if (dressing || !changes.some(({ addedNodes }) => addedNodes.length)) return;
    dressing = setTimeout(() => {
      dressing = null;
      dressPage();
    }, 150);
  });
  grown.observe(document.body, { childList: true, subtree: true });
  dressPage();

  const recoloured = new MutationObserver(() => (dressPage(), figures.forEach((figure) => figure.refresh())));
  recoloured.observe(document.body, { attributeFilter: ["class"] });

  // While a hand is on the controls, figures off screen wait. Then they are drawn one at a time.
  let movedAt = performance.now();
  marimo.onValue(() => (movedAt = performance.now()), stop.signal);
  const catchUp = setInterval(() => {
    if (target && [...figures].some(({ name }) => name === target)) {
      reveal(target);
      target = null;
    }
    if (kernel.isLive && performance.now() - movedAt < 1000) return;
    [...figures].find((figure) => figure.dirty && figure.frame.state !== "waiting")?.refresh(true);
  }, 100);

  return () => {
    stop.abort();
    player.stop();
    for (const observer of [grown, recoloured]) observer.disconnect();
    clearInterval(catchUp);
  };
}
