// The workbench's "Columns in use" reaches the address through a hidden control. Python writes it, so it sends no event.

features.push({
  dress() {
    const ticks = document.querySelector("[data-ticks]")?.dataset.ticks;
    if (ticks !== undefined && ticks !== (address.query.get("columns") ?? "")) address.keep("columns");
  },

  start({ signal }) {
    const rewritten = new MutationObserver(() => this.dress());
    rewritten.observe(document.body, { subtree: true, attributeFilter: ["data-ticks"] });
    signal.addEventListener("abort", () => rewritten.disconnect());
  },
});
