// Starts Pyodide inside a worker, with memgrader and `in_browser` loaded.
import { loadPyodide } from "../../pyodide/pyodide.mjs";
import { fetched } from "../common.js";

const LIBRARY = "/grader";

/** Starting from another worker's `snapshot` skips Python's own start, which is most of the wait. */
export async function startPython(snapshot) {
  const [pyodide, archive] = await Promise.all([
    loadPyodide({
      env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
      stdout() {},
      stderr() {},
      _makeSnapshot: !snapshot,
      _loadSnapshot: snapshot,
    }),
    fetched("assets/grader.zip").then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(archive, "zip", { extractDir: LIBRARY });
  if (!snapshot) pyodide.runPython(`import sys; sys.path.insert(0, "${LIBRARY}"); import in_browser; in_browser.preload()`);
  return pyodide;
}

/** Answers each message with `{reply}` or `{fault}`. The first goes to `start`, which says how to `handle` the rest. */
export function serve(start) {
  let handle;
  self.onmessage = async ({ data }) => {
    try {
      let reply;
      if (handle) reply = handle(data);
      else ({ handle, reply } = await start(data));
      postMessage({ reply });
    } catch (error) {
      postMessage({ fault: String(error.message ?? error).trim().split("\n").pop() });
    }
  };
}
