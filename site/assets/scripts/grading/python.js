// Starts Pyodide inside a worker, with memgrader and `in_browser` ready to import.
import { loadPyodide } from "../../pyodide/pyodide.mjs";
import { fetched } from "../common.js";

const LIBRARY = "/grader";

export async function startPython() {
  const [pyodide, archive] = await Promise.all([
    loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" }, jsglobals: {}, stdout() {}, stderr() {} }),
    fetched("assets/grader.zip").then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(archive, "zip", { extractDir: LIBRARY });
  pyodide.runPython(`import sys; sys.path.insert(0, "${LIBRARY}"); import in_browser`);
  return pyodide;
}

/** Answers each message with `{reply}` or `{fault}`. `starting` gives the function that makes the replies. */
export function serve(starting) {
  self.onmessage = async ({ data }) => {
    try {
      const handle = await starting;
      postMessage({ reply: data === "ready?" || handle(data) });
    } catch (error) {
      postMessage({ fault: String(error.message ?? error).trim().split("\n").pop() });
    }
  };
}
