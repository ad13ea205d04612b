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
  const first = row.cells[0] ?? Object.assign(element("td"), { className: "at" });
  row.innerHTML = cells;
  row.prepend(first);
}

/**
 * Numbers the rows. Neighbours with the same result share a rank.
 * @param {HTMLTableSectionElement} body
 */
export function rank(body) {
  let shared = "";
  [...body.rows].forEach((row, i, rows) => {
    if (row.cells[1].dataset.result !== rows[i - 1]?.cells[1].dataset.result) shared = String(i + 1);
    if (row.cells[0].textContent !== shared) row.cells[0].textContent = shared;
  });
}

/** @param {HTMLElement} holder */
export function scoreboard(holder) {
  const table = holder.getElementsByTagName("table")[0];
  const body = table.tBodies[0];
  const rows = new Map([...body.rows].map((row) => [row.dataset.team ?? "", row]));
  const markOwn = () => rows.get(holder.dataset.own ?? "")?.classList.add("you");
  markOwn();

  return {
    version: () => holder.dataset.version ?? "",
    /** @param {{version: string, whole: boolean, head?: string, rows: {team: string, place: number, cells: string}[]}} changes */
    update({ version, whole, head, rows: changed }) {
      holder.dataset.version = version;
      if (head) table.rows[0].innerHTML = head;
      glide(body, () => {
        if (whole) body.replaceChildren();
        for (const { team } of changed) rows.get(team)?.remove();
        for (const { team, place, cells } of changed) {
          const row = rows.get(team) ?? element("tr");
          rows.set(team, row);
          fill(row, cells);
          body.insertBefore(row, body.rows[place] ?? null);
        }
      });
      rank(body);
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
