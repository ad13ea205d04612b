// Keeps a page of a contest up to date: its clock, its live parts and its scoreboard.
import { find } from "./dom.js";
import { scoreboard, scrollSlowly } from "./scoreboard.js";
import { localizeTimes } from "./site.js";
import { storage } from "./storage.js";

const bar = find("#contest", HTMLElement);
const dismissed = storage(bar.dataset.user ?? "0");
const newsKey = ["news", bar.dataset.events ?? ""];
const holder = document.getElementById("scoreboard");
const scores = holder && scoreboard(holder);
const retryMillis = 2000;

/** How far the board's clock is ahead of this computer's. */
let ahead = 0;

function tick() {
  const countdown = document.getElementById("countdown");
  if (!countdown) return;
  const left = Math.max(0, Math.ceil((Number(countdown.dataset.until) - Date.now() - ahead) / 1000));
  const days = Math.floor(left / 86400);
  const clock = new Date(left * 1000).toISOString().slice(11, 19).replace(/^0/, "");
  countdown.textContent = days > 0 ? `${days} d ${clock}` : clock;
}

/** Sets up the parts that the board has just sent. */
function settle() {
  ahead = Number(document.getElementById("countdown")?.dataset.now ?? Date.now()) - Date.now();
  tick();
  showNews();
}

/** Shows the jury's messages that came after the last one that was dismissed. */
function showNews() {
  const news = document.querySelector(".news");
  const button = news?.querySelector("button");
  if (!news || !button) return;
  const messages = [...news.querySelectorAll("[data-news]")];
  for (const message of messages) {
    message.toggleAttribute("hidden", Number(message.getAttribute("data-news")) <= Number(dismissed.get(newsKey)));
  }
  news.toggleAttribute("hidden", messages[0].hasAttribute("hidden"));
  button.hidden = false;
  button.onclick = () => {
    dismissed.set(newsKey, messages[0].getAttribute("data-news") ?? "");
    showNews();
  };
}

/**
 * Replaces the parts that differ, and keeps whatever is being typed in them.
 * @param {string} html
 */
function showParts(html) {
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  localizeTimes(fresh);
  const focused = document.activeElement;
  for (const part of fresh.querySelectorAll("[data-live]")) {
    const old = document.getElementById(part.id);
    if (!old || old.isEqualNode(part)) continue;
    for (const kept of old.querySelectorAll("[data-keep]")) part.querySelector(`#${kept.id}`)?.replaceWith(kept);
    old.replaceWith(part);
  }
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  settle();
}

/** @type {EventSource | undefined} */
let events;
let retry = 0;

// A browser opens only six connections to a site, so a tab that is out of sight gives its own up.
function follow() {
  events?.close();
  clearTimeout(retry);
  if (document.hidden) return;
  const query = new URLSearchParams(scores ? location.search : "");
  if (scores) query.set("since", scores.version());
  if (document.getElementById("contest-state")) query.set("overview", "");
  events = new EventSource(`${bar.dataset.events}?${query}`);
  events.addEventListener("open", () => bar.classList.remove("offline"));
  events.addEventListener("parts", (event) => showParts(JSON.parse(event.data)));
  events.addEventListener("scoreboard", (event) => scores?.update(JSON.parse(event.data)));
  // The browser would retry by itself, but with the old version, and not after a proxy's error page.
  events.addEventListener("error", () => {
    events?.close();
    bar.classList.add("offline");
    retry = setTimeout(follow, retryMillis * (1 + Math.random()));
  });
}

settle();
setInterval(tick, 250);
document.addEventListener("visibilitychange", follow);
follow();
if (scores && document.querySelector(".projector")) scrollSlowly();
