// Shows times in the reader's own zone.
const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

for (const time of document.querySelectorAll("time")) {
  if (time.hasAttribute("data-local")) time.textContent = format.format(new Date(time.dateTime));
}
