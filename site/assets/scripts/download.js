// Puts the answers given in this browser into a notebook as it is downloaded.
import { element, fetched } from "./common.js";
import { read } from "./store.js";

function withAnswer(cell, lesson) {
  const { challenge, quiz, written } = cell.metadata.memcourse ?? {};
  const id = challenge ?? quiz ?? written;
  const { draft, choices, text } = id ? read(id) : {};
  if (challenge && draft) return `# challenge: ${id}\n${draft.trimEnd()}`;
  if (written && text?.trim()) return `<!-- written: ${id} -->\n${text}`;
  const given = Object.entries(choices ?? {}).filter(([, letters]) => letters);
  if (!quiz || !given.length) return cell.source;
  return cell.source.replace(`"${lesson}"`, (name) => `${name}, answers=${JSON.stringify(Object.fromEntries(given))}`);
}

export function setUpDownload(link) {
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    const copy = Object.assign(element("a"), { href: link.href, download: decodeURIComponent(link.href.split("/").pop()) });
    try {
      const notebook = await (await fetched(link.href)).json();
      for (const cell of notebook.cells) cell.source = withAnswer(cell, notebook.metadata.memcourse.lesson);
      copy.href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }));
    } finally {
      copy.click(); // if the notebook could not be fetched, the browser's own download says why
    }
  });
}
