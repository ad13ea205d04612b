// The problem page: the editor with its drafts, Run and Submit. The form also works
// with no script at all.
import { find } from "./dom.js";
import { setUpEditor } from "./editing.js";
import { explain, fetchFragment, showPanel } from "./panel.js";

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
      trouble.replaceChildren(...explain(error));
      trouble.hidden = false;
    }
    button.classList.remove("busy");
    results.ariaBusy = null;
    const news = trouble.hidden ? (results.querySelector("details[open]") ?? results.querySelector("header")) : trouble;
    news?.scrollIntoView({ block: "nearest" });
  });
  // The board may have answered the first click of a double click before the second.
  form.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.preventDefault();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!event.repeat) document.getElementById(event.shiftKey ? "submit" : "run")?.click();
  });
}

const form = document.getElementById("solve");
if (form instanceof HTMLFormElement) {
  setUpButtons(form, await setUpEditor(form));
  form.dataset.ready = "";
}
