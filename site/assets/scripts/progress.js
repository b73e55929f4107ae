// Shows points wherever a page marks an item, a lesson or the course.
import { LESSONS, ROOT, all, showPoints } from "./common.js";
import { forgetAll, onScores, read } from "./store.js";

const ITEMS = Object.assign({}, ...LESSONS.map((lesson) => lesson.items));
const [WRITTEN, WITHHELD] = ["written", "withheld"].map((kind) => new Set(LESSONS.flatMap((lesson) => lesson[kind])));

/** `passed` means as far as the page can tell, and `complete` that no hidden case remains to be graded elsewhere. */
function standing(ids) {
  const records = ids.map((id) => ({ id, points: ITEMS[id], ...read(id) }));
  const graded = records.filter((record) => !WRITTEN.has(record.id));
  const passed = graded.length > 0 && graded.every((record) => record.complete);
  return {
    score: records.reduce((sum, record) => sum + record.points * (record.share ?? 0), 0),
    most: records.reduce((sum, record) => sum + record.points, 0),
    begun: records.some((record) => "share" in record),
    passed,
    complete: passed && !ids.some((id) => WITHHELD.has(id)),
  };
}

const standingIn = (lesson) => standing(Object.keys(lesson.items));

function show(place, { score, most, begun, passed, complete }) {
  place.dataset.state = complete ? "complete" : passed ? "visible" : begun ? "begun" : "new";
  const label = place.querySelector("[data-score]");
  const worth = `${showPoints(most)} ${most === 1 ? "point" : "points"}`;
  if (label) label.textContent = `${complete ? "✓ " : ""}${begun ? `${showPoints(score)} of ` : ""}${worth}${passed && !complete ? " · the rest is hidden" : ""}`;
  const bar = place.querySelector("progress");
  if (bar) bar.value = score / (most || 1);
}

/** Whether the reader has passed by work that a route skips, gone on with its own, and done none that it skips since. */
function follows({ stops }) {
  let [parted, following] = [false, false];
  for (const { taken, skipped } of stops) {
    if (standing(skipped).begun) parted = following = false;
    else parted ||= skipped.length > 0;
    following ||= parted && standing(taken).begun;
  }
  return following;
}

/** The furthest lesson begun, or the next one on the reader's route once all that can be done in the page is passed. */
function placeToContinue(routes) {
  const at = LESSONS.findLastIndex((lesson) => standingIn(lesson).begun);
  if (at < 0) return { at: 0 };
  for (const { name, stops } of routes.filter(follows)) {
    const here = stops.findIndex((stop) => stop.at === at);
    if (here < 0) continue;
    const stop = stops[stops[here].taken.every((id) => read(id).complete) ? here + 1 : here];
    if (stop) return { ...stop, route: name };
  }
  return { at: standing(LESSONS[at].inPage).passed ? Math.min(at + 1, LESSONS.length - 1) : at };
}

function refresh() {
  const course = standing(Object.keys(ITEMS));
  all("[data-course]").forEach((place) => show(place, { ...course, begun: true }));
  all("[data-item]").forEach((place) => show(place, standing([place.dataset.item])));
  for (const lesson of LESSONS) {
    const address = new URL(lesson.address, ROOT).href;
    const inMenu = all("a.md-nav__link").filter((link) => link.href === address);
    [...all(`[data-lesson="${CSS.escape(lesson.id)}"]`), ...inMenu].forEach((place) => show(place, standingIn(lesson)));
  }
  const total = document.querySelector(".mc-total");
  total.hidden = !course.begun;
  total.textContent = `${showPoints(course.score)} pts`;
  for (const link of all("[data-continue]")) {
    const { at, address = LESSONS[at].address, route } = placeToContinue(JSON.parse(link.dataset.continue));
    link.href = new URL(address, ROOT);
    link.textContent = `${route ? `${route}: continue with` : course.begun ? "Continue with" : "Start"} lesson ${LESSONS[at].number}`;
  }
}

export function setUpProgress() {
  onScores(refresh);
  document.querySelector("[data-forget]")?.addEventListener("click", () => {
    if (confirm("Clear all your points, answers and drafts on this site? This cannot be undone.")) forgetAll();
  });
}
