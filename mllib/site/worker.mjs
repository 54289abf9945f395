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

async function start({ lesson, query }) {
  const here = new URL(".", import.meta.url).href;
  const python = await loadPyodide({ indexURL: here, packageBaseUrl: here, packages: ["mllib-course"], stdout() {} });
  const [hear, running] = python.runPython(START)(lesson, query, (text) => postMessage(text));
  running.catch(fail);
  return hear;
}

let started;
onmessage = ({ data }) => (started ? started.then((hear) => hear(data)) : (started = start(data))).catch(fail);
