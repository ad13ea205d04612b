const fs = require("fs");
const process = require("process");

const deep = (n) => n && deep(n - 1) + 1;

function main() {
  let [what, word, x] = fs.readFileSync("/dev/stdin", "utf8").split("\n");
  let kept = [];
  if (what === "accents") what = `${word} ${[...word].length} ${(2 * x).toLocaleString(undefined, { minimumFractionDigits: 1 })}`;
  if (what === "file") what = fs.readFileSync(__dirname + "/input.txt", "utf8").split("\n")[0];
  if (what === "deep") deep(200000);
  if (what === "garbage") for (let i = 0; i < 1e7; i++) kept[i % 100000] = [i, i];
  if (what === "fits") kept = new Uint8Array(72 << 20).fill(1);
  if (what === "creep") for (let i = 0; i < 140; i++) kept.push(new Array(1 << 17).fill(0.5));
  if (what === "huge") kept = new Uint8Array(2 ** 31).fill(1);
  if (what === "throw") throw new Error("boom");
  while (what === "flood") console.log(" ".repeat(999));
  if (what === "bulk") process.stdout.write(" ".repeat(2e6)), console.error(" ".repeat(9e6));
  if (what === "idle") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  console.log(what);
  process.exit(what === "exit" ? 1 : 0);
}

if (require.main === module) main();
