const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * Shows times in the reader's own zone.
 * @param {ParentNode} root
 */
export function localizeTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    if (time.hasAttribute("data-local")) time.textContent = format.format(new Date(time.dateTime));
  }
}

localizeTimes(document);
