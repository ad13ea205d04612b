// Plays the thaw, from the bottom up. The page has every step; the address keeps the
// place, so a reload loses nothing.
import { find } from "./dom.js";
import { fill, glide, rank } from "./scoreboard.js";

const body = find("#thaw tbody", HTMLTableSectionElement);
const play = find("#play", HTMLButtonElement);
const steps = [...find("#steps", HTMLTemplateElement).content.querySelectorAll("tr")].map((row) => ({
  from: Number(row.dataset.from),
  to: Number(row.dataset.to),
  problem: Number(row.dataset.problem),
  cells: row.innerHTML,
}));
const playMillis = 1300;
const lookMillis = 700;
/** @type {string[]} The cells that each step so far has replaced. */
const undo = [];
let playing = 0;
let looking = 0;

/**
 * @param {number} from
 * @param {number} to
 * @param {string} cells
 */
function move(from, to, cells) {
  const row = body.rows[from];
  fill(row, cells);
  row.remove();
  body.insertBefore(row, body.rows[to] ?? null);
}

function forward() {
  const step = steps[undo.length];
  if (!step) return;
  undo.push([...body.rows[step.from].cells].slice(1).map((cell) => cell.outerHTML).join(""));
  move(step.from, step.to, step.cells);
}

function back() {
  const cells = undo.pop();
  if (cells !== undefined) move(steps[undo.length].to, steps[undo.length].from, cells);
}

/** Marks the cell that comes next, and brings it into sight. */
function point() {
  const step = steps[undo.length];
  const row = body.rows[step?.from ?? 0];
  for (const marked of body.querySelectorAll(".current")) marked.classList.remove("current");
  row?.classList.add("current");
  if (step) row.querySelectorAll(".cell")[step.problem].classList.add("current");
  const top = (row?.offsetTop ?? 0) + find("#thaw table", HTMLElement).getBoundingClientRect().top + scrollY;
  scrollTo({ top: top - innerHeight * 0.7, behavior: "smooth" });
}

function show() {
  rank(body);
  const done = undo.length === steps.length;
  if (done) setPlaying(false);
  find("#position", HTMLElement).textContent = `${undo.length} of ${steps.length} revealed`;
  find("#next", HTMLElement).hidden = play.hidden = done;
  document.getElementById("publish")?.toggleAttribute("hidden", !done);
  history.replaceState(null, "", `#${undo.length}`);
}

/** @param {() => void} step */
function take(step) {
  glide(body, step);
  show();
  // The audience sees the result before the mark moves on.
  clearTimeout(looking);
  looking = setTimeout(point, lookMillis);
}

/** @param {boolean} on */
function setPlaying(on) {
  clearInterval(playing);
  playing = on ? setInterval(take, playMillis, forward) : 0;
  play.ariaPressed = String(on);
  play.textContent = on ? "Pause" : "Play";
}

find("#next", HTMLElement).addEventListener("click", () => take(forward));
find("#back", HTMLElement).addEventListener("click", () => take(back));
play.addEventListener("click", () => setPlaying(!playing));
document.addEventListener("keydown", (event) => {
  // A presenter's remote control sends the keys for pages.
  const step = { " ": forward, ArrowRight: forward, PageDown: forward, ArrowLeft: back, PageUp: back }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  take(step);
});

history.scrollRestoration = "manual";
for (let n = Math.min(Number(location.hash.slice(1)), steps.length); n > 0; n--) forward();
show();
point();
