// The problem page: the editor with its drafts, Run and Submit. The form also works
// with no script at all.
import { find } from "./dom.js";
import { drafts } from "./drafts.js";
import { fetchFragment, showPanel } from "./panel.js";
import { plainEditor } from "./textarea.js";

/**
 * Sets up the editor, with a draft for each language.
 * @param {HTMLFormElement} form
 * @returns {Promise<() => string>} A way to read the code.
 */
async function setUpEditor(form) {
  const { user = "0", problem = "", nonce = "", editor: bundle } = form.dataset;
  const saved = drafts(user);
  const area = find("[name=source]", HTMLTextAreaElement);
  const language = find("[name=language]", HTMLSelectElement);
  const starter = () => language.selectedOptions[0].dataset.starter ?? "";
  const save = () => saved.set([problem, language.value], editor.text());
  /** @param {string} text */
  const open = (text) => editor.open(text, language.value, /^(\t| {2,})(?=\S)/m.exec(starter())?.[1] ?? "    ");
  const openDraft = () => open(saved.get([problem, language.value]) ?? starter());
  let editor = plainEditor(area, save);

  const query = new URLSearchParams(location.search);
  if ("given" in form.dataset) {
    // The draft is replaced at the first edit. A reload must then keep that edit.
    history.replaceState(null, "", form.action.replace(/\/submit$/, ""));
    saved.set([problem], language.value);
    open(area.value);
  } else {
    const liked = saved.get([problem]) ?? saved.get([]);
    if (!query.has("language") && [...language.options].some((option) => option.value === liked)) language.value = liked ?? "";
    openDraft();
  }
  language.addEventListener("change", () => {
    saved.set([problem], language.value);
    saved.set([], language.value);
    openDraft();
  });
  const reset = find("#reset", HTMLButtonElement);
  reset.addEventListener("click", () => {
    editor.replace(starter());
    editor.focus();
  });
  reset.hidden = find("#keys", HTMLElement).hidden = false;

  const rich = bundle && (await import(bundle).catch(() => undefined));
  if (rich) {
    const focused = document.activeElement === area;
    editor = rich.createEditor(area.parentElement, { nonce, onChange: save });
    open(area.value);
    area.hidden = true;
    if (focused) editor.focus();
  }
  return () => editor.text();
}

/**
 * Sends the form without leaving the page.
 * @param {HTMLFormElement} form
 * @param {() => string} code
 */
function setUpButtons(form, code) {
  const trouble = find("#trouble", HTMLElement);
  const results = find("#results", HTMLElement);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = event.submitter;
    if (!button || results.ariaBusy) return;
    const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    body.set("source", code());
    button.classList.add("busy");
    results.ariaBusy = "true";
    trouble.hidden = true;
    try {
      showPanel(await fetchFragment(button.getAttribute("formaction") ?? form.action, { method: "POST", body }));
    } catch (error) {
      trouble.textContent = error instanceof Error ? error.message : String(error);
      trouble.hidden = false;
    }
    button.classList.remove("busy");
    results.ariaBusy = null;
    const news = trouble.hidden ? (results.querySelector("details[open]") ?? results.querySelector("header")) : trouble;
    news?.scrollIntoView({ block: "nearest" });
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    document.getElementById(event.shiftKey ? "submit" : "run")?.click();
  });
}

const form = document.getElementById("solve");
if (form instanceof HTMLFormElement) {
  setUpButtons(form, await setUpEditor(form));
  form.dataset.ready = "";
}
