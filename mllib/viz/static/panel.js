// One panel of a figure: a chart or a listing, under a title and above a key.

/** Ticks for a log axis: 1, 2, 5, ... over a short range, and at most seven powers of ten. */
function logTicks([low, high]) {
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const stride = Math.ceil((last - first) / 6) || 1;
  const steps = high / low <= 500 ? [1, 2, 5] : [1];
  return Array.from({ length: last - first + 1 }, (_, i) => first + i)
    .filter((power) => power % stride === 0)
    .flatMap((power) => steps.map((step) => Number(`${step}e${power}`)))
    .filter((tick) => tick >= low && tick <= high);
}

/** A log axis's label, as sentences write it: 0.01, 10,000 or 10⁻⁶. */
function logLabel(value) {
  if (value >= 0.001 && value <= 20000) return value.toLocaleString("en");
  const [digits, power] = value.toExponential().split("e");
  const raised = [...String(Number(power))].map((sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻").join("");
  return `${digits === "1" ? "" : `${digits}×`}10${raised}`;
}

/** Vega would draw before a URL has loaded, and so flicker. Rows carry decoded images instead. */
function withDecodedImages(spec) {
  for (const { encode } of spec.marks.filter(({ type }) => type === "image")) {
    delete encode.update.url;
    encode.update.image = { field: "image" };
  }
  return spec;
}

const EMBED = { actions: false, defaultStyle: false, tooltip: false, hover: false };

/** A canvas's pixels to one of the page's. Slides and paper need more than the screen has, and Vega only asks the window. */
const resolution = {
  chosen: null,
  get screen() {
    return screenRatio.call(window);
  },
};
const screenRatio = Object.getOwnPropertyDescriptor(window, "devicePixelRatio").get;
Object.defineProperty(window, "devicePixelRatio", { get: () => resolution.chosen ?? resolution.screen });

class PanelView {
  constructor(panel) {
    this.panel = panel;
    this.title = element("div", { className: "title" });
    this.box = element("div", { className: panel.axes ? "plot" : "listing" });
    this.key = element("ul", { className: "key" });
    this.node = element("div", { className: panel.axes ? "panel chart" : "panel" }, this.title, this.box, this.key);
    this.keys = [];
    this.sent = {};
    this.size = { width: 400, height: 300 }; // until it is on the page

    const { left = 0, right = 0, top = 0, bottom = 0 } = panel.spec?.padding ?? {};
    const [least, most] = panel.heights;
    const sizes = { across: left + right, down: top + bottom, least, most, height: panel.height };
    for (const [name, size] of Object.entries(sizes)) {
      this.node.style.setProperty(`--${name}`, `${size}px`);
    }
    this.node.style.setProperty("--aspect", panel.aspect);
    this.node.classList.toggle("first", Boolean(panel.first_on_phone));
    this.node.classList.toggle("exact", Boolean(panel.exact));
  }

  /** A hidden panel keeps the size that it had. */
  measure() {
    const { clientWidth: width, clientHeight: height } = this.box;
    if (width) this.size = { width, height };
  }

  /** Whether this entry differs from what was last drawn. */
  isNew(name, json) {
    const fresh = this.sent[name] !== json;
    this.sent[name] = json;
    return fresh;
  }

  label(entries, explained) {
    setText(this.title, entries.fill(this.panel.title));
    this.node.classList.toggle("drawn-dark", isDark());
    const offScale = entries.json[this.panel.off_scale] ? [{ label: "Off the scale", colour: INK, glyph: "arrow" }] : [];
    this.keys = currentKeys([...(this.declaredKeys ?? []), ...offScale], entries, explained);
    if (this.isNew(":key", JSON.stringify([isDark(), this.keys]))) {
      this.key.replaceChildren(...this.keys.map(keyItem));
    }
  }

  close() {}
}

/** A column's heading and cells. Numbers are padded with unseen digits, to line up their points. */
function columnCells(name, values) {
  const className = values.some((value) => typeof value === "number") ? "number" : "";
  const texts = values.map((value) => formatValue(value, 4));
  const tails = texts.map((text) => text.match(/\.\d+$/)?.[0] ?? "");
  const longest = tails.reduce((a, b) => (b.length > a.length ? b : a), "");
  const cells = texts.map((text) => element("td", { className }, text));
  if (className) cells.forEach((cell, i) => (cell.dataset.pad = longest.slice(tails[i].length)));
  return [element("th", { className }, name), ...cells];
}

class ListingView extends PanelView {
  constructor(panel) {
    super(panel);
    Object.assign(this.box, { tabIndex: 0, role: "group", ariaLabel: panel.title || "Table" });
    this.box.classList.toggle("code", panel.code);
  }

  async prepare(entries) {
    return () => {
      const isNew = this.isNew("rows", entries.json[this.panel.data]);
      if (isNew) this.draw(entries);
      const last = [...this.box.querySelectorAll(".lit")].at(-1);
      if ((this.isNew(":height", this.size.height) || isNew) && last) {
        this.box.scrollTop = last.offsetTop + 2 * last.offsetHeight - this.box.clientHeight;
      }
    };
  }

  /** Paper cannot scroll, so a wide table is made smaller. */
  shrinkToFit(on) {
    const table = this.box.firstChild;
    if (table) table.style.zoom = "";
    if (table && on) table.style.zoom = this.box.clientWidth / this.box.scrollWidth;
  }

  draw(entries) {
    const { lit = [], ...columns } = entries.get(this.panel.data) ?? {};
    const cells = Object.entries(columns).map(([name, values]) => columnCells(name, values));
    const [head, ...rows] = (cells[0] ?? [null]).map((_, i) =>
      element("tr", { className: lit[i - 1] ? "lit" : "" }, ...cells.map((column) => column[i])),
    );
    this.box.replaceChildren(element("table", {}, ...(this.panel.code ? [] : [head]), ...rows));
  }
}

class ChartView extends PanelView {
  constructor(panel) {
    super(panel);
    this.canvas = element("div", { className: "canvas" });
    this.box.append(this.canvas);
    this.axes = { ...panel.axes };
    this.rows = {};
    this.json = {}; // what each table's rows were made from
    this.gestures = new Gestures(this);
    this.tooltip = new Tooltip(this);
  }

  get spec() {
    return this.panel.spec;
  }

  get options() {
    return { expressionFunctions: { logTicks, logLabel }, patch: withDecodedImages };
  }

  /** The entries that it draws. */
  get names() {
    return [...new Set(this.spec.layer.slice(1).map(({ data }) => data.name.replace("frame:", "")))];
  }

  /** The pixels from the corner of the box to the corner of the axes. */
  get corner() {
    return [this.spec.padding.left, this.spec.padding.top];
  }

  /** The rows that a tooltip can report. */
  get probed() {
    return this.panel.probed.flatMap((name) => this.rows[name] ?? []);
  }

  get declaredKeys() {
    return this.panel.key;
  }

  /** Compile the chart. It happens once, and again only if the page changes between light and dark. */
  async mount() {
    this.close();
    const dark = isDark();
    const spec = JSON.parse(themed(JSON.stringify(this.spec)));
    const { view } = await vegaEmbed(this.canvas, spec, { ...EMBED, mode: "vega-lite", renderer: "canvas", ...this.options });
    Object.assign(this, { view, dark, sent: {}, tables: this.names });
  }

  /** Do the slow part of an update, and return a function that shows it. */
  async prepare(entries) {
    if (this.dark !== isDark()) await this.mount();
    const fresh = this.tables.filter((name) => this.isNew(name, entries.json[name]));
    // A new view takes over rows whose images are decoded, because printing cannot wait for that.
    const rowsOf = (name) => (this.json[name] === entries.json[name] && this.rows[name]) || toRows(entries.get(name));
    const tables = fresh.map((name) => [name, rowsOf(name)]);
    const pictures = tables.flatMap(([, rows]) => (rows[0]?.image && !(rows[0].image instanceof Image) ? rows : []));
    // `decode` would wait for the browser's next frame.
    const load = (row) => new Promise((onload, onerror) => (row.image = Object.assign(new Image(), { onload, onerror, src: row.image })));
    await Promise.all(pictures.map(load));
    return () => {
      let changed = this.resize() || tables.length > 0;
      for (const [name, rows] of tables) {
        [this.rows[name], this.json[name]] = [rows, entries.json[name]];
        this.view.data(`frame:${name}`, this.drawable(rows));
      }
      for (const [channel, { name }] of Object.entries(this.panel.axes)) {
        if (!entries.json[name] || !this.isNew(`:${channel}`, entries.json[name])) continue;
        this.view.signal(`${channel}_axis`, (this.axes[channel] = entries.get(name)));
        changed = true;
      }
      return changed && this.view.runAsync();
    };
  }

  /** Vega would draw 0 at the top of a log axis. It belongs far below the bottom. */
  drawable(rows) {
    const fields = ["x", "y"].filter((channel) => this.panel.axes[channel].log).flatMap((channel) => [channel, `${channel}2`]);
    const lifted = (row) => fields.filter((name) => row[name] !== null && row[name] <= 0).map((name) => [name, 1e-300]);
    return fields.length ? rows.map((row) => ({ ...row, ...Object.fromEntries(lifted(row)) })) : rows;
  }

  resize() {
    const { width, height } = this.size;
    if (!this.isNew(":size", `${width} ${height} ${devicePixelRatio}`)) return false;
    this.setSize(width, height);
    this.view.padding(this.view.padding()); // so that Vega sizes its canvas again, even if only the resolution is new
    Object.assign(this.canvas.querySelector("canvas").style, { width: "", height: "" }); // at a resolution of 1 it would leave these
    return true;
  }

  setSize(width, height) {
    const { left, right, top, bottom } = this.spec.padding;
    this.view.width(width - left - right).height(height - top - bottom);
  }

  /** Where a row is drawn, in pixels from the corner of the box. */
  toPixels({ x, y }) {
    const [left, top] = this.corner;
    return [this.view.scale("x")(x) + left, this.view.scale("y")(y) + top];
  }

  /** The data coordinates at a pixel, kept inside the axes. */
  toData([across, down]) {
    const [left, top] = this.corner;
    const clamp = (value, most) => Math.min(Math.max(value, 0), most);
    return {
      x: this.view.scale("x").invert(clamp(across - left, this.view.width())),
      y: this.view.scale("y").invert(clamp(down - top, this.view.height())),
    };
  }

  /** Where a pointer is, in the box's own pixels. A slide magnifies them. */
  pointer(event) {
    const { left, top, width } = this.box.getBoundingClientRect();
    const scale = width / this.box.offsetWidth;
    return [(event.clientX - left) / scale, (event.clientY - top) / scale];
  }

  /** The row drawn nearest to a pixel, within `reach`. */
  nearest(rows, [across, down], reach) {
    let best;
    for (const row of rows) {
      if (row.x === null || row.y === null) continue;
      const [x, y] = this.toPixels(row);
      const distance = Math.hypot(x - across, y - down);
      if (distance < reach) [best, reach] = [row, distance];
    }
    return best;
  }

  /** The topmost row with `column` that is at a pixel: inside its box, or close to its point. */
  rowAt(pixel, column) {
    const rows = this.tables.flatMap((name) => this.rows[name] ?? []).filter((row) => row[column] != null);
    if (rows.length === 0) return undefined;
    const { x, y } = this.toData(pixel);
    const inside = (row) => (x - row.x) * (x - row.x2) <= 0 && (y - row.y) * (y - row.y2) <= 0;
    return this.nearest(rows.filter((row) => !("x2" in row)), pixel, 16) ?? rows.findLast(inside);
  }

  close() {
    this.view?.finalize();
  }
}
