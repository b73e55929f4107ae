// Ace where there is a mouse. On a touch screen a plain text box, whose selection and keyboard are the phone's own.
import { ROOT, element } from "./common.js";

const RUN_KEY = /Mac/.test(navigator.platform) ? "⌘+Enter" : "Ctrl+Enter";
const FEWEST_LINES = 10;

function loadScript(address) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`${address} could not be loaded`));
    document.head.append(Object.assign(element("script"), { src: new URL(address, ROOT), onload, onerror }));
  });
}

async function openAce(place, { label, text, onChange, onRun }) {
  if (!window.ace) await loadScript("assets/ace/ace.js");
  const box = element("div");
  place.replaceChildren(box);
  ace.config.set("basePath", new URL("assets/ace", ROOT).href);
  const editor = ace.edit(box, {
    value: text,
    mode: "ace/mode/python",
    theme: { cssClass: "mc-ace" },
    minLines: FEWEST_LINES,
    maxLines: 40,
    newLineMode: "unix",
    showPrintMargin: false,
    showFoldWidgets: false,
    useWorker: false,
    wrap: true,
    enableKeyboardAccessibility: true,
    textInputAriaLabel: label,
  });
  editor.renderer.setScrollMargin(10, 10);
  editor.commands.addCommand({ name: "run", bindKey: { win: "Ctrl-Enter|Shift-Enter", mac: "Command-Enter|Shift-Enter" }, exec: onRun });
  editor.on("change", () => onChange(editor.getValue()));
  editor.moveCursorToPosition(editor.session.doc.indexToPosition(text.trimEnd().length));
  editor.focus();
  return {
    help: `${RUN_KEY} runs it. Esc leaves the editor.`,
    text: () => editor.getValue(),
    replace: (source) => editor.setValue(source, 1),
  };
}

function openTextBox(place, { label, text, onChange }) {
  const box = Object.assign(element("textarea"), { value: text, ariaLabel: label, spellcheck: false, wrap: "off" });
  for (const name of ["autocapitalize", "autocorrect", "autocomplete"]) box.setAttribute(name, "off");
  const fit = () => (box.rows = Math.max(FEWEST_LINES, box.value.split("\n").length + 1));
  const changed = () => {
    fit();
    onChange(box.value);
  };
  box.addEventListener("input", (event) => {
    if (event.inputType === "insertLineBreak") {
      const above = box.value.slice(0, box.selectionStart - 1).split("\n").pop();
      const indent = above.match(/^ */)[0] + (above.trimEnd().endsWith(":") ? "    " : "");
      box.setRangeText(indent, box.selectionStart, box.selectionEnd, "end");
    }
    changed();
  });
  fit();
  place.replaceChildren(box);
  box.focus();
  return {
    help: "",
    text: () => box.value,
    replace(source) {
      box.value = source;
      changed();
    },
  };
}

export const openEditor = matchMedia("(pointer: coarse)").matches ? openTextBox : openAce;
