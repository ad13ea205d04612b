import { readFile } from "node:fs/promises";

interface Unused {
  field: number;
}

enum Size {
  Mebibyte = 1 << 20,
}

const typeError: number = "a string";

function deep(n: number): number {
  return n && deep(n - 1) + 1;
}

let [what, word, x] = require("fs").readFileSync(0, "utf8").split("\n") as string[];
let kept: unknown[] = [];
if (what === "accents") what = `${word} ${[...word].length} ${(2 * x).toFixed(1)}`;
if (what === "file") what = (await readFile(`${__dirname}/input.txt`, "utf8")).split("\n")[0];
if (what === "file") await readFile(new URL("input.txt", import.meta.url));
if (what === "deep") deep(200000);
if (what === "garbage") for (let i = 0; i < 300; i++) kept = new Array(Size.Mebibyte / 8).fill(0.5);
if (what === "fits") kept.push(new Uint8Array(72 * Size.Mebibyte).fill(1));
if (what === "creep") for (let i = 0; i < 140; i++) kept.push(new Uint8Array(Size.Mebibyte).fill(1));
if (what === "huge") for (;;) kept.push({ what });
if (what === "throw") throw new RangeError("boom");
while (what === "flood") console.log(" ".repeat(999));
if (what === "bulk") process.stdout.write(" ".repeat(2e6)), console.error(" ".repeat(9e6));
if (what === "idle") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
console.log(what);
process.exit(what === "exit" ? 1 : 0);
