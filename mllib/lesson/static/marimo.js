// Everything that the page's scripts know about marimo's insides. None of it is a public interface.

/** marimo's own focus ring cannot be seen in the dark, and its sliders would not let a finger scroll. */
const CONTROL_STYLE = new CSSStyleSheet();
CONTROL_STYLE.replaceSync(`
  * { touch-action: pan-y !important; }
  :focus-visible { outline: 2px solid var(--ml-ink) !important; outline-offset: 2px !important; }
  @media (pointer: coarse) { select { min-height: 44px; } }
`);

const marimo = {
  get registry() {
    return globalThis._marimo_private_UIElementRegistry;
  },

  id: (node) => node.querySelector("marimo-ui-element")?.getAttribute("object-id"),

  /** The value of the control inside `node`. */
  value: (node) => marimo.registry.lookupValue(marimo.id(node)),

  /** Set it, and tell Python. */
  setValue: (node, value) => marimo.registry.broadcastValueUpdate(null, marimo.id(node), value),

  /** Call back with the nodes around any control whose value changes, by hand or by `setValue`. */
  onValue(callback, signal) {
    const listener = ({ detail }) => {
      const elements = document.querySelectorAll(`[data-control] > [object-id="${detail.objectId}"]`);
      if (elements.length) callback([...elements].map((element) => element.parentElement));
    };
    document.addEventListener("marimo-value-ready", listener, { signal });
  },

  /** The part of a control that takes the focus, styled as ours. Null while marimo is still drawing it. */
  input(node) {
    const shadow = node.querySelector("marimo-ui-element > *")?.shadowRoot;
    if (shadow && !shadow.adoptedStyleSheets.includes(CONTROL_STYLE)) shadow.adoptedStyleSheets.push(CONTROL_STYLE);
    return shadow?.querySelector("[role=slider], [role=switch], select, input") ?? null;
  },

  get app() {
    return document.getElementById("App");
  },

  get isConnected() {
    return this.app?.dataset.connectionState === "OPEN";
  },

  /** Whether Python runs in this browser, as it does in the live site. */
  get isInBrowser() {
    return Boolean(document.querySelector("marimo-wasm"));
  },

  /** A static page would answer the first move with a message that it has no kernel. */
  stopSending() {
    const sender = globalThis._marimo_private_RuntimeState;
    if (sender.hasStarted) sender.stop();
  },

  serverIsUp: () => fetch("health", { signal: AbortSignal.timeout(5000) }).then(({ ok }) => ok, () => false),

  /** A server that has been started again does not take messages from the old page. */
  serverRefuses: () =>
    globalThis._marimo_private_RuntimeState
      .sendComponentValues({ objectIds: [], values: [] })
      .then(() => false, (error) => !(error instanceof TypeError)),

  /**
   * Before marimo's editor starts in a live site: open this code, and pass each save to `keep`.
   * Left alone, marimo would start a second Python to save, and keep one notebook for the whole host.
   */
  openEditor({ code, run, theme, keep }) {
    document.querySelector("marimo-code").textContent = encodeURIComponent(code);
    const { config } = globalThis.__MARIMO_MOUNT_CONFIG__;
    config.runtime.auto_instantiate = run;
    config.display.theme = theme;
    config.save.autosave = "after_delay";
    const readNotebook = async () => code;
    const writeNotebook = async ({ contents }) => {
      keep((code = contents));
      setTimeout(() => {
        // It has just put copies of the code in these two places.
        history.replaceState(history.state, "", location.href.split("#")[0]);
        localStorage.removeItem("marimo:file");
      });
    };
    let bridge;
    Object.defineProperty(globalThis, "_marimo_private_PyodideBridge", {
      get: () => bridge,
      set: (made) => (bridge = Object.assign(made, { getSaveWorker: () => ({ readNotebook, writeNotebook }) })),
    });
  },

  save: () => document.getElementById("save-button")?.click(),

  /** marimo follows this attribute at once. Its `theme` parameter would need a reload. */
  setTheme: (theme) => (document.body.dataset.vscodeThemeKind = `vscode-${theme}`),

  /** A lesson's headings and displayed formulas, as `mo.md` writes them. */
  HEADINGS: ".markdown > :is(h1, h2, h3, h4)",
  FORMULAS: ".markdown > marimo-tex",

  /** Far down a page, a control may be only a placeholder until the browser is idle. */
  isMounted: (node) => Boolean(marimo.id(node)),

  /** Show the light theme now, which `setTheme` is too slow for. Returns a function that undoes it. */
  lighten() {
    const inShadows = [...document.querySelectorAll("marimo-tex")].flatMap((node) => [...(node.shadowRoot?.querySelectorAll(".dark") ?? [])]);
    const nodes = [...document.querySelectorAll(".dark"), ...inShadows];
    const swap = (from, to) => {
      for (const { classList } of nodes) for (const end of ["", "-theme"]) classList.replace(from + end, to + end);
    };
    swap("dark", "light");
    return () => swap("light", "dark");
  },
};
