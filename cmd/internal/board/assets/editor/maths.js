// Typesets the TeX that a statement holds in elements of class "math".
import temml from "temml";

for (const element of document.querySelectorAll("span.math")) {
  const tex = element.textContent ?? "";
  try {
    temml.render(tex, /** @type {HTMLElement} */ (element), {
      displayMode: element.classList.contains("display"),
      throwOnError: true,
    });
    element.classList.add("typeset");
  } catch {
    element.textContent = tex;
  }
}
