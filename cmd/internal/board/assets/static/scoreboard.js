// Moves the rows of a scoreboard, whose cells the server renders.
import { element } from "./dom.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Makes a change to the order of rows, and lets those on the screen glide to their new places.
 * @param {HTMLTableSectionElement} body
 * @param {() => void} change
 */
export function glide(body, change) {
  const before = new Map([...body.rows].map((row) => [row, row.offsetTop]));
  change();
  if (calm.matches) return;
  const moves = [...before].map(([row, top]) => ({ row, by: top - row.offsetTop, now: row.getBoundingClientRect().top }));
  for (const { row, by, now } of moves) {
    if (by === 0 || Math.max(now, now + by) < -100 || Math.min(now, now + by) > innerHeight) continue;
    const zIndex = by > 0 ? 1 : 0;
    row.animate([{ translate: `0 ${by}px`, zIndex }, { translate: "0 0", zIndex }], { duration: 700, easing: "ease-in-out" });
  }
}

/**
 * Replaces all of a row but its rank.
 * @param {HTMLTableRowElement} row
 * @param {string} cells
 */
export function fill(row, cells) {
  const rank = row.cells[0] ?? Object.assign(element("td"), { className: "at" });
  row.innerHTML = cells;
  row.prepend(rank);
}

/**
 * @param {HTMLTableRowElement} row
 * @param {number} rank
 */
export function setRank(row, rank) {
  if (row.cells[0].textContent !== String(rank)) row.cells[0].textContent = String(rank);
}

/** @param {HTMLElement} holder */
export function scoreboard(holder) {
  const table = holder.getElementsByTagName("table")[0];
  const body = table.tBodies[0];
  const rows = new Map([...body.rows].map((row) => [row.dataset.team ?? "", row]));
  const markOwn = () => rows.get(holder.dataset.own ?? "")?.classList.add("you");
  markOwn();

  /** @param {[string, number][]} order Each team with its rank. */
  function arrange(order) {
    let next = body.firstElementChild;
    for (const [team, rank] of order) {
      const row = rows.get(team);
      if (!row) continue;
      setRank(row, rank);
      if (row === next) next = row.nextElementSibling;
      else body.insertBefore(row, next);
    }
    while (body.rows.length > order.length) body.deleteRow(-1);
  }

  return {
    version: () => holder.dataset.version ?? "",
    /** @param {{version: string, head: string, rows: [string, string][], order?: [string, number][]}} changes */
    update({ version, head, rows: changed, order }) {
      holder.dataset.version = version;
      table.rows[0].innerHTML = head;
      for (const [team, cells] of changed) {
        const row = rows.get(team) ?? element("tr");
        row.dataset.team = team;
        rows.set(team, row);
        fill(row, cells);
      }
      if (order) glide(body, () => arrange(order));
      markOwn();
    },
  };
}

/** Shows a long scoreboard a screen at a time, and stays longest at the top. */
export function scrollSlowly() {
  let waited = 0;
  setInterval(() => {
    if (++waited < (scrollY === 0 ? 20 : 8)) return;
    waited = 0;
    const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    scrollTo({ top: atEnd ? 0 : scrollY + innerHeight * 0.7, behavior: calm.matches ? "instant" : "smooth" });
  }, 1000);
}
