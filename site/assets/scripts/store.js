// Drafts, answers and points, in localStorage. Each item has a key of its own, so two tabs do not undo each other, and
// the key holds the site's path, so neither do two courses on one host.
import { ROOT, element } from "./common.js";

const VERSION = 1;
const PREFIX = `memcourse:${ROOT.pathname}:`;
const FIELDS = { draft: "string", text: "string", choices: "object", checked: "boolean", share: "number", complete: "boolean" };

/** What could not be stored still holds until the page is left. */
const unsaved = new Map();
const listeners = [];

function stored(id) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + id)) ?? {};
  } catch {
    return {};
  }
}

export function read(id) {
  if (unsaved.has(id)) return unsaved.get(id);
  const record = stored(id);
  if (record.version !== VERSION) return {};
  return Object.fromEntries(Object.entries(record).filter(([name, value]) => value !== null && typeof value === FIELDS[name]));
}

export function update(id, changes) {
  const record = { ...read(id), ...changes };
  unsaved.set(id, record);
  if (stored(id).version > VERSION) {
    warn("A newer version of this site saved your work here. Reload the page: until then, changes are not saved.");
    return;
  }
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify({ ...record, version: VERSION }));
    unsaved.delete(id);
  } catch {
    warn("This browser is not saving your work. Download the notebook before you leave the page: it has your answers.");
  }
}

/** Keeps the best score, as a share of the points, because a course update may change what an item is worth. */
export function recordScore(id, share, complete) {
  const before = read(id);
  update(id, { share: Math.max(share, before.share ?? 0), complete: complete || Boolean(before.complete) });
  listeners.forEach((listener) => listener());
}

/** Also hears other tabs, and a return to this page by the Back button. */
export function onScores(listener) {
  listeners.push(listener);
  addEventListener("storage", listener);
  addEventListener("pageshow", listener);
  listener();
}

export function forgetAll() {
  unsaved.clear();
  for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  listeners.forEach((listener) => listener());
}

function warn(text) {
  if (document.querySelector(".mc-warning")) return;
  const warning = element("p", "mc-warning", text);
  warning.setAttribute("role", "alert");
  document.body.append(warning);
}
