// The page of one submission.
import { find } from "./dom.js";
import { followPanel } from "./panel.js";

followPanel();

const source = find("#source", HTMLElement);
const { editor, nonce = "", language = "" } = source.dataset;
if (editor) {
  const { createEditor } = await import(editor);
  const holder = document.createElement("div");
  source.replaceWith(holder);
  createEditor(holder, { nonce, readOnly: true }).open(source.textContent, language);
}
