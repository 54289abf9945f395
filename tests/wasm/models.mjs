// Start the site's own Python under Node.js, and run inside.py in it.
import { readSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [scratch, root, requests, replies] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${scratch}/runtime/pyodide.mjs`));
const python = await loadPyodide({ packageBaseUrl: `${scratch}/runtime/` });
await python.loadPackage("marimo-base", { messageCallback() {} });
python.mountNodeFS("/scratch", scratch);
python.mountNodeFS("/project/tests", `${root}/tests`);

// One line to the native oracles, and one line back.
python.globals.set("ask", (line) => {
  writeFileSync(Number(requests), `${line}\n`);
  const buffer = Buffer.alloc(1 << 16);
  const parts = [];
  while (!parts.at(-1)?.endsWith("\n")) {
    parts.push(buffer.toString("ascii", 0, readSync(Number(replies), buffer)));
  }
  return parts.join("");
});

process.exitCode = python.runPython(`
import sys
sys.path.insert(0, "/project")
sys.dont_write_bytecode = True
from tests.wasm.inside import main
main(ask)
`);
