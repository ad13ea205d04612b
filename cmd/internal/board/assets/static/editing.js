// The editor of the problem page, with its drafts.
import { element, find } from "./dom.js";
import { drafts } from "./drafts.js";
import { hasUnsaved } from "./storage.js";
import { plainEditor } from "./textarea.js";

const replacedNote = "The code that was here before is under Earlier drafts.";
const otherTabNote = "This draft was also changed in another tab. The code that was replaced is under Earlier drafts.";
const unsavedNote = "This browser cannot save your draft: its storage is full or turned off. Copy your code before you leave.";
const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<() => string>} A way to read the code.
 */
export async function setUpEditor(form) {
  const { user = "0", problem = "", nonce = "", editor: bundle } = form.dataset;
  const area = find("[name=source]", HTMLTextAreaElement);
  const language = find("[name=language]", HTMLSelectElement);
  const note = find("#draft-note", HTMLElement);
  const options = new Map([...language.options].map((option) => [option.value, option]));
  /** @param {string} id */
  const starter = (id) => options.get(id)?.dataset.starter ?? "";
  const saved = drafts(user, problem, starter);
  /** The draft as this tab last read or wrote it. Another tab may have changed it since. */
  let known = "";
  let editor = plainEditor(area, onEdit);

  /** @param {string} [news] */
  function showDrafts(news = "") {
    note.textContent = hasUnsaved() ? unsavedNote : news;
    const earlier = saved.earlier();
    find("#earlier", HTMLElement).hidden = earlier.length === 0;
    find("#earlier ul", HTMLElement).replaceChildren(...earlier.map(draftRow));
  }

  /** @param {import("./drafts.js").Draft} draft */
  function draftRow(draft) {
    const restore = Object.assign(element("button", "Bring back"), { type: "button" });
    restore.addEventListener("click", () => {
      if (options.has(draft.language)) language.value = draft.language;
      find("#earlier", HTMLDetailsElement).open = false;
      replaceDraft(draft.text);
      editor.focus();
    });
    const title = `${options.get(draft.language)?.text ?? draft.language}, replaced ${timeFormat.format(draft.time)}`;
    return element("li", element("span", title), restore, element("pre", draft.text));
  }

  function onEdit() {
    const conflict = saved.save(language.value, editor.text(), known);
    known = editor.text();
    if (conflict || hasUnsaved() || note.textContent === unsavedNote) showDrafts(conflict ? otherTabNote : "");
  }

  /** @param {string} text */
  function open(text) {
    editor.open(text, language.value, /^(\t| {2,})(?=\S)/m.exec(starter(language.value))?.[1] ?? "    ");
    known = text;
  }

  /** @param {string} text */
  function replaceDraft(text) {
    const replaced = saved.save(language.value, text);
    saved.chooseLanguage(language.value);
    open(text);
    showDrafts(replaced ? replacedNote : "");
  }

  const adopted = saved.adoptAnonymous([...options.keys()]);
  // The page may bring an old submission, and a quick typist may be ahead of this script.
  if ("given" in form.dataset || area.value !== area.defaultValue) {
    // Without this, a reload would put the submission over the edits made to it.
    history.replaceState(null, "", form.action.replace(/\/submit$/, ""));
    replaceDraft(area.value);
  } else {
    const last = saved.language() ?? "";
    if (!new URLSearchParams(location.search).has("language") && options.has(last)) language.value = last;
    open(saved.current(language.value));
    showDrafts(adopted ? replacedNote : "");
  }

  language.addEventListener("change", () => {
    saved.chooseLanguage(language.value);
    open(saved.current(language.value));
    showDrafts();
  });
  const reset = find("#reset", HTMLButtonElement);
  reset.addEventListener("click", () => {
    const replaced = saved.save(language.value, starter(language.value));
    editor.replace(starter(language.value));
    editor.focus();
    showDrafts(replaced ? replacedNote : "");
  });
  reset.hidden = find("#keys", HTMLElement).hidden = false;
  // Once another tab has changed the draft, a reload would lose what this tab shows.
  addEventListener("storage", () => {
    const outdated = saved.current(language.value) !== known;
    if (outdated) saved.keepCopy(language.value, known);
    showDrafts(outdated ? otherTabNote : note.textContent);
  });
  addEventListener("beforeunload", (event) => {
    if (hasUnsaved() && editor.text() !== starter(language.value)) event.preventDefault();
  });

  const rich = bundle && (await import(bundle).catch(() => undefined));
  if (rich) {
    const focused = document.activeElement === area;
    editor = rich.createEditor(area.parentElement, { nonce, onChange: onEdit });
    open(area.value);
    area.hidden = true;
    if (focused) editor.focus();
  }
  return () => editor.text();
}
