// Sorting, filtering, folding and highlighting for the HTML report. Each row, with its details, is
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
   * With a case chosen, the verdict is that on the case, and "all" means all failures.
   * @param {HTMLTableSectionElement} body
   * @param {string} verdict
   * @param {string} caseIndex
   * @returns {boolean}
   */
  function hasVerdict(body, verdict, caseIndex) {
    if (!caseIndex) return !verdict || body.dataset.verdict === verdict;
    const columnsBeforeCases = 6;
    const mark = String(sortKey(body.rows[0], columnsBeforeCases + Number(caseIndex)));
    if (verdict === "CE" || verdict === "SKIP") return mark === "–" && body.dataset.verdict === verdict;
    return verdict ? mark === (verdict === "AC" ? "·" : verdict[0]) : mark !== "·" && mark !== "–";
  }

  /**
   * @param {HTMLElement} section
   * @returns {void}
   */
  function filter(section) {
    const fold = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    const name = fold(section.querySelector("input")?.value ?? "");
    const [verdicts, cases] = Array.from(section.querySelectorAll("select"));
    verdicts.options[0].text = cases.value ? "Any failure" : "All verdicts";
    const bodies = Array.from(section.querySelectorAll("tbody")).filter((body) => body.dataset.verdict);
    for (const body of bodies) {
      const named = fold(`${body.rows[0].cells[0].textContent}\n${body.dataset.student ?? ""}`).includes(name);
      body.hidden = !named || !hasVerdict(body, verdicts.value, cases.value);
    }
    const output = section.querySelector("output");
    if (output) output.value = name || verdicts.value || cases.value ? `${bodies.filter((body) => !body.hidden).length} of ${bodies.length}` : "";
  }

  /**
   * Turns a source's text into numbered lines of coloured runs. Each run in data-runs is a
   * length and a class.
   * @param {HTMLElement} code
   * @returns {void}
   */
  function highlight(code) {
    const span = (/** @type {string} */ className, textContent = "") => Object.assign(document.createElement("span"), { className, textContent });
    const text = code.textContent ?? "";
    let line = span("line");
    let start = 0;
    code.replaceChildren(line);
    for (const run of code.dataset.runs?.match(/\d+\D/g) ?? []) {
      const end = start + parseInt(run, 10);
      text.slice(start, end).split("\n").forEach((piece, i) => {
        if (i > 0) line = code.appendChild(span("line"));
        if (piece) line.append(span(run.slice(-1), piece));
      });
      start = end;
    }
    delete code.dataset.runs;
  }

  // This runs before the body is read. A browser would lay out a large table again for each piece of it.
  document.documentElement.classList.add("scripted", "loading");
  document.addEventListener("DOMContentLoaded", () => document.documentElement.classList.remove("loading"));
  document.addEventListener("input", ({ target }) => {
    const section = target instanceof Element && target.closest("section");
    if (section) filter(section);
  });
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const table = target.closest("table");
    const header = target.closest("th");
    const toggle = target.closest("tr")?.querySelector("[aria-expanded]");
    if (table && header && target.closest("thead")) {
      sortBy(table, header);
    } else if (toggle) {
      const body = target.closest("tbody");
      Array.from(body?.querySelectorAll("code") ?? []).filter((code) => code.dataset.runs).forEach(highlight);
      toggle.setAttribute("aria-expanded", String(body?.classList.toggle("open")));
    }
  });
})();
