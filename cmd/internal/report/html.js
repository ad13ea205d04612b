// Sorting, filtering and folding for the HTML report. Each row, with its details, is
// a tbody. Without this script the page shows everything, in the report's order.
"use strict";
(() => {
  const collator = new Intl.Collator(undefined, { numeric: true });

  /**
   * A number for a cell that has a data-key (NaN for none), and otherwise its text.
   * In a large report the marks of many cases share a cell.
   * @param {HTMLTableRowElement} row
   * @param {number} column
   * @returns {number | string}
   */
  function sortKey(row, column) {
    const marks = Array.from(row.querySelectorAll("td")).filter((cell) => cell.className === "marks");
    if (marks.length > 0 && column >= marks[0].cellIndex) {
      return marks.map((cell) => cell.textContent).join("")[column - marks[0].cellIndex];
    }
    const cell = row.cells[column];
    return cell.dataset.key === undefined ? (cell.textContent ?? "") : parseFloat(cell.dataset.key);
  }

  /**
   * Cells without a number come last in either direction.
   * @param {number | string} a
   * @param {number | string} b
   * @param {number} direction
   * @returns {number}
   */
  function compare(a, b, direction) {
    if (typeof a === "string" || typeof b === "string") return direction * collator.compare(String(a), String(b));
    return Number(isNaN(a)) - Number(isNaN(b)) || direction * (a - b) || 0;
  }

  /**
   * @param {HTMLTableElement} table
   * @param {HTMLTableCellElement} header
   * @returns {void}
   */
  function sortBy(table, header) {
    // A case's column starts with the failures, which sort after the dot of a pass.
    const now = header.getAttribute("aria-sort") ?? (header.matches(".case") ? "ascending" : "descending");
    const direction = now === "ascending" ? -1 : 1;
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const rows = Array.from(table.tBodies, (body) => ({ body, key: sortKey(body.rows[0], header.cellIndex) }));
    rows.sort((a, b) => compare(a.key, b.key, direction));
    for (const row of rows) table.append(row.body);
  }

  /**
   * @param {HTMLElement} section
   * @returns {void}
   */
  function filter(section) {
    const fold = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    const name = fold(section.querySelector("input")?.value ?? "");
    const verdict = section.querySelector("select")?.value;
    const bodies = Array.from(section.querySelectorAll("tbody"));
    for (const body of bodies) {
      const named = fold(body.rows[0].cells[0].textContent ?? "").includes(name);
      body.hidden = !named || (Boolean(verdict) && body.dataset.verdict !== verdict);
    }
    const output = section.querySelector("output");
    if (output) output.value = name || verdict ? `${bodies.filter((body) => !body.hidden).length} of ${bodies.length}` : "";
  }

  document.documentElement.classList.add("scripted");
  for (const section of Array.from(document.querySelectorAll("section"))) {
    section.addEventListener("input", () => filter(section));
  }
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const table = target.closest("table");
    const header = target.closest("th");
    const toggle = target.closest("tr")?.querySelector("[aria-expanded]");
    if (table && header && target.closest("thead")) {
      sortBy(table, header);
    } else if (toggle) {
      toggle.setAttribute("aria-expanded", String(target.closest("tbody")?.classList.toggle("open")));
    }
  });
})();
