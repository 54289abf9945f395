// Saving a figure as an image, and its numbers as CSV.

function download(name, blob) {
  const link = element("a", { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

/** Every table of the frame in one file, with a first column that says which. */
function saveNumbers(name, panels, entries) {
  const names = new Set(panels.flatMap((panel) => panel.names));
  const tables = [...names].filter((table) => entries.get(table) && !entries.get(table).image);
  const columns = [...new Set(tables.flatMap((table) => Object.keys(entries.get(table))))];
  const rows = tables.flatMap((table) =>
    toRows(entries.get(table)).map((row) => [table, ...columns.map((column) => row[column])]),
  );
  // A spreadsheet would run text that starts like a formula, and some split cells at a semicolon.
  const cell = (value) =>
    typeof value === "string"
      ? `"${value.replace(/(^|[;\t\r\n])(?=\s*[=+\-@])/g, "$1'").replaceAll('"', '""')}"`
      : (value ?? "");
  const lines = [["table", ...columns], ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  download(`${name}.csv`, new Blob(["\ufeff", ...lines], { type: "text/csv" }));
}

/** The panels as they stand on the page, with their titles, listings and keys. */
async function saveImage(name, body, panels) {
  const [scale, margin] = [2, 12];
  const origin = body.getBoundingClientRect();
  const canvas = element("canvas", {
    width: (origin.width + 2 * margin) * scale,
    height: (origin.height + 2 * margin) * scale,
  });
  const context = canvas.getContext("2d");
  context.fillStyle = getComputedStyle(body).getPropertyValue("--ml-paper");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  context.translate(margin - origin.left, margin - origin.top);
  context.textBaseline = "middle";

  for (const { view, box, node } of panels) {
    const { left, top } = box.getBoundingClientRect();
    const chart = await view?.toCanvas(scale);
    if (chart) context.drawImage(chart, left, top, chart.width / scale, chart.height / scale);
    for (const glyph of node.querySelectorAll(".key img")) {
      const { x, y, width, height } = glyph.getBoundingClientRect();
      context.drawImage(glyph, x, y, width, height);
    }
    const panel = node.getBoundingClientRect();
    for (const label of node.querySelectorAll(".title, .key li, th, td")) {
      if (!label.lastChild) continue;
      const range = new Range();
      range.selectNode(label.lastChild);
      const { x, y, width, height } = range.getBoundingClientRect();
      if (y < panel.top - 2 || y + height > panel.bottom + 2) continue; // scrolled out of its listing
      const { font, color } = getComputedStyle(label);
      Object.assign(context, { font, fillStyle: color });
      context.fillText(label.textContent, x, y + height / 2, width);
    }
  }
  canvas.toBlob((blob) => download(`${name}.png`, blob));
}
