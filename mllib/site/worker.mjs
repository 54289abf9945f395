// Start Python beside a lesson's static page, and pass messages between the page and worker.py.
import { loadPyodide } from "./pyodide.mjs";

const START = `
import asyncio
from mllib.lesson.course import current_course
from mllib.site.worker import Worker

def start(lesson, query, post):
    worker = Worker(current_course().path(lesson), query.to_py(), post)
    return worker.hear, asyncio.ensure_future(worker.start())
start`;

const fail = (error) => postMessage(JSON.stringify({ failure: String(error) }));

// Python loads while the page is being drawn. The page's last scripts get the connection first.
const HEAD_START_MS = 450;
const here = new URL(".", import.meta.url).href;
const loaded = new Promise((then) => setTimeout(then, HEAD_START_MS))
  .then(() => loadPyodide({ indexURL: here, packageBaseUrl: here, packages: ["mllib-course"] }))
  .then((python) => python.runPython(START));

async function start({ lesson, query }) {
  const [hear, running] = (await loaded)(lesson, query, (text) => postMessage(text));
  running.catch(fail);
  return hear;
}

let started;
onmessage = ({ data }) => (started ? started.then((hear) => hear(data)) : (started = start(data))).catch(fail);
