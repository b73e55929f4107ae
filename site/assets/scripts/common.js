/** The site's root, whatever path it is published under. */
export const ROOT = new URL("../../", import.meta.url);

/** What the build says of each lesson. */
export const LESSONS = JSON.parse(document.getElementById("mc-lessons").textContent);

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Children that are strings become text, never markup. Those that are empty or false are left out. */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

/** Such as "1,460" or "2.5", in any browser's language, to match the points that the build writes into the pages. */
export const showPoints = (points) => Number(points.toFixed(2)).toLocaleString("en-US");

/** A request that gets no answer fails after this long, unless it has a `signal` of its own. */
export const PATIENCE_MS = 60_000;

export async function fetched(address, options) {
  const response = await fetch(new URL(address, ROOT), { signal: AbortSignal.timeout(PATIENCE_MS), ...options });
  if (!response.ok) throw new Error(`${address} could not be loaded (${response.status})`);
  return response;
}
