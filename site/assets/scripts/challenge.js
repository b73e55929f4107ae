// A challenge's buttons and draft. The editor and Python load only when someone starts on it.
import { element, fetched } from "./common.js";
import { onScores, read, recordScore, update } from "./store.js";

const STARTING = "Starting Python…";

export function setUpChallenge(section) {
  const id = section.dataset.challenge;
  const [start, run, stop, reset, status] = ["start", "run", "stop", "reset", "status"].map((name) => section.querySelector(`[data-${name}]`));
  const place = section.querySelector(".mc-editor");
  const report = section.querySelector(".mc-result");
  const solution = section.querySelector(".mc-solution");
  const { starter, label } = place.dataset;
  let editor, tools, challenge, running;

  async function begin() {
    if (start.disabled) return;
    start.disabled = true;
    try {
      tools = Object.assign({}, ...(await Promise.all([import("./editor.js"), import("./result.js"), import("./grading/grader.js")])));
      challenge = await (await fetched(`challenges/${encodeURIComponent(id)}.json`)).text();
      editor = await tools.openEditor(place, { label, text: read(id).draft ?? starter, onRun: grade, onChange: (draft) => update(id, { draft }) });
    } catch (error) {
      start.disabled = false;
      status.textContent = `The editor could not be loaded. Check your connection and try again. (${error.message})`;
      return;
    }
    [start.hidden, run.hidden, reset.hidden] = [true, false, false];
    status.textContent = STARTING;
    // A failure is reported by Run, which tries again.
    await tools.warmUp().catch(() => {});
    if (!running) status.textContent = editor.help;
  }

  async function grade() {
    if (running) return;
    running = new AbortController();
    run.ariaDisabled = report.ariaBusy = "true";
    stop.hidden = false;
    status.textContent = STARTING;
    try {
      const result = await tools.grade(challenge, editor.text(), running.signal, () => (status.textContent = "Running…"));
      report.replaceChildren(...tools.describe(result));
      if (result.attempted) recordScore(id, result.score / result.max_score, tools.passesAllThatRan(result));
    } catch (error) {
      const fault = `Not graded: ${error.message}\nThis is the grader's fault, not yours, and costs no points. Run it again.`;
      report.replaceChildren(element("pre", "mc-message", running.signal.aborted ? "Stopped." : fault));
    }
    if (document.activeElement === stop) run.focus();
    running = run.ariaDisabled = report.ariaBusy = null;
    stop.hidden = true;
    status.textContent = editor.help;
  }

  start.addEventListener("click", begin);
  place.addEventListener("click", () => getSelection().isCollapsed && begin());
  run.addEventListener("click", grade);
  stop.addEventListener("click", () => running?.abort());
  reset.addEventListener("click", () => {
    if (editor.text() !== starter && confirm("Replace your answer with the starter? Your points are kept.")) editor.replace(starter);
  });
  if (solution) onScores(() => (solution.hidden = !read(id).complete));

  const { draft } = read(id);
  if (draft && draft !== starter) {
    place.querySelector("pre").textContent = draft.trimEnd();
    start.textContent = "Continue your answer";
  }
}
