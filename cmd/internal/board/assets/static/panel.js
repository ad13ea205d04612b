// Shows the results panel, which the server renders, and follows a pending one.
import { element, find } from "./dom.js";
import { hasUnsaved } from "./storage.js";

const results = find("#results", HTMLElement);
const retryMillis = 2000;
/** @type {AbortController | undefined} */
let following;

/** A request that failed. Its status is 0 where nothing answered. */
class Failure extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Says what went wrong, and what to do.
 * @param {unknown} error
 * @returns {(Node | string)[]}
 */
export function explain(error) {
  if (!(error instanceof Failure)) return [String(error)];
  if (error.status !== 401) return [error.message];
  const link = element("a", "Sign in again");
  link.href = `/signin?${new URLSearchParams({ next: location.pathname })}`;
  return ["You have been signed out. ", link, hasUnsaved() ? ", but copy your code first." : " to go on. Your code is kept."];
}

/**
 * Fetches a piece of a page. A refusal is thrown in the board's own words.
 * @param {string} address
 * @param {RequestInit} [init]
 */
export async function fetchFragment(address, init) {
  const response = await fetch(address, { ...init, headers: { "X-Fragment": "1" } }).catch(() => undefined);
  if (response?.ok) return response.text();
  const worded = response?.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Failure(response && worded ? await response.text() : "The board cannot be reached. Try again in a moment.", response?.status ?? 0);
}

/** @param {string} html A panel from the server. */
export function showPanel(html) {
  results.innerHTML = html;
  const { xp } = find(".panel", HTMLElement).dataset;
  if (xp) find("#total-xp", HTMLElement).textContent = `${xp} XP`;
  const ranks = [...results.querySelectorAll(".reward .rank")].map((rank) => rank.cloneNode(true));
  if (ranks.length > 0) document.getElementById("standing")?.replaceChildren(...ranks);
  const summary = [...results.querySelectorAll("header > *, .reward strong")].map((e) => e.textContent);
  find("#announcement", HTMLElement).textContent = summary.join(". ");
  followPanel();
}

/** Follows the panel that is shown, if its submission is still being judged. */
export function followPanel() {
  following?.abort();
  const panel = find(".panel", HTMLElement);
  const id = panel.dataset.submission;
  if (!id) return;
  const { signal } = (following = new AbortController());
  const events = new EventSource(`/api/v1/submissions/${id}/events`);
  signal.addEventListener("abort", () => events.close());

  async function refresh() {
    events.close();
    if (signal.aborted) return;
    try {
      showPanel(await fetchFragment(`/submissions/${id}`, { signal }));
    } catch (error) {
      // Asking again does not help one who is signed out, or may not see the submission.
      if (error instanceof Failure && [401, 403, 404].includes(error.status)) {
        find(".panel h2", HTMLElement).classList.remove("busy");
        panel.querySelector("header")?.after(Object.assign(element("p", ...explain(error)), { className: "notice bad", role: "alert" }));
      } else {
        setTimeout(refresh, retryMillis);
      }
    }
  }

  // A stream starts by telling again what the panel shows.
  const settled = "settled" in panel.dataset;
  events.addEventListener("status", (event) => {
    const { status } = JSON.parse(event.data);
    if (settled && status === "queued") refresh();
    if (!settled && status === "running") find(".panel h2", HTMLElement).textContent = "Judging";
  });
  if (!settled) events.addEventListener("verdict", refresh);
  events.addEventListener("case", (event) => {
    /** @type {{index: number, verdict: string}} */
    const { index, verdict } = JSON.parse(event.data);
    const row = panel.querySelector(".cases")?.children[index];
    const outcome = row?.querySelector(".outcome");
    if (!row || !outcome) return;
    row.setAttribute("data-verdict", verdict);
    outcome.textContent = verdict === "AC" ? "passed" : panel.getAttribute(`data-name-${verdict}`);
  });
  events.addEventListener("done", refresh);
  // The browser would retry by itself, but not after a proxy's error page.
  events.addEventListener("error", () => {
    events.close();
    setTimeout(refresh, retryMillis);
  });
}
