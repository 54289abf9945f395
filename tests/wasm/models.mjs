// Start the site's own Python under Node.js, and run inside.py in it.
import { pathToFileURL } from "node:url";

const [scratch, root] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${scratch}/runtime/pyodide.mjs`));
const python = await loadPyodide({ packageBaseUrl: `${scratch}/runtime/` });
await python.loadPackage("marimo-base", { messageCallback() {} });
python.mountNodeFS("/scratch", scratch);
python.mountNodeFS("/project/tests", `${root}/tests`);
process.exitCode = python.runPython(`
import sys
sys.path.insert(0, "/project")
sys.dont_write_bytecode = True
from tests.wasm.inside import main
main()
`);
