// Start the Pyodide in the given folder, and let it add its own bytecode to that folder's archives.
import { pathToFileURL } from "node:url";

const runtime = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const python = await loadPyodide({ packageBaseUrl: `${runtime}/` });
await python.loadPackage("micropip");
python.mountNodeFS("/runtime", runtime);
python.runPython(`
from pathlib import Path
from mllib.site.bytecode import add_bytecode
add_bytecode(Path("/runtime"))
`);
