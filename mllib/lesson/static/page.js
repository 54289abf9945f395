// The page as a whole: it joins controls, figures and buttons, and keeps in touch with Python.

let pageModel;

/** Tell Python which figures are on screen. Hearing nothing, it takes the visitor to have left. */
function tellKernel() {
  if (!pageModel?.get("visitor")) return;
  pageModel.send({ on_screen: [...figures].filter(({ near }) => near).map(({ name }) => name) });
}

/** Where another lesson is, or null if it is not being served. */
function lessonAddress(name) {
  const site = document.querySelector("meta[name=mllib-site]");
  if (site) return site.content.split(" ").includes(name) ? `${name}.html` : null;
  const file = new URLSearchParams(location.search).get("file");
  return file && `?${new URLSearchParams({ file: file.replace(/[^/\\]*$/, `${name}.py`) })}`;
}

/** marimo adds cells as they finish, so this runs again as the page grows. */
function dressPage() {
  for (const node of controls.all()) controls.dress(node);
  for (const link of document.querySelectorAll("a[data-lesson]:not([href])")) {
    const address = lessonAddress(link.dataset.lesson);
    if (address) link.href = address;
  }
  // marimo leaves these two unnamed for screen readers.
  update(document.getElementById("App"), { role: "main" });
  update(document.querySelector("[data-testid=notebook-actions-dropdown] button"), { ariaLabel: "Page menu" });
  if (pageModel.get("visitor")) return;
  for (const toolbar of document.querySelectorAll(".ml-toolbar")) toolbar.inert = true;
}

function controlChanged(nodes) {
  for (const node of nodes) {
    controls.dress(node);
    const name = node.closest("[data-figure]").dataset.figure;
    for (const figure of figures) if (figure.name === name) figure.expectFrame();
    for (const other of controls.all()) {
      if (controls.about(other).resets?.includes(node.dataset.control)) controls.set(other.dataset.control, "");
    }
  }
}

function mountPage({ model }) {
  pageModel = model;
  const stop = new AbortController();
  const on = (type, listener) => document.addEventListener(type, listener, { signal: stop.signal });
  document.documentElement.classList.toggle("ml-static", !model.get("visitor"));

  controls.onChange(controlChanged, stop.signal);
  on("click", ({ target }) => {
    const button = target.closest?.("button[data-action]");
    if (button) actions[button.dataset.action](button);
  });
  on("keydown", ({ key, target }) => key === "Enter" && target.matches(".ml-answer input") && actions.check(target));
  on("mllib-frame", ({ target, detail }) => player.drew(target.closest("[data-figure]"), detail));

  const showNotes = () => {
    const notes = model.get("notes").map((note) => element("p", { className: "ml-note" }, note));
    document.querySelector(".ml-notes")?.replaceChildren(...notes);
  };
  model.on("change:notes", showNotes);
  showNotes();

  let target = new URLSearchParams(location.search).get("at");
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

  const theme = new MutationObserver(() => figures.forEach((figure) => figure.refresh()));
  theme.observe(document.body, { attributeFilter: ["class"] });

  // While a hand is on the controls, figures off screen wait. Then they are drawn one at a time.
  let movedAt = performance.now();
  on("marimo-value-ready", () => (movedAt = performance.now()));
  const catchUp = setInterval(() => {
    if (target && [...figures].some(({ name }) => name === target)) {
      reveal(target);
      target = null;
    }
    if (model.get("visitor") && performance.now() - movedAt < 1000) return;
    [...figures].find((figure) => figure.dirty && figure.frame.state !== "waiting")?.refresh(true);
  }, 100);
  const heartbeat = setInterval(() => {
    if ([...figures].some(({ frame }) => ["waiting", "partial"].includes(frame.state))) tellKernel();
  }, 2000);

  return () => {
    stop.abort();
    player.stop();
    for (const observer of [grown, theme]) observer.disconnect();
    for (const timer of [catchUp, heartbeat]) clearInterval(timer);
  };
}
