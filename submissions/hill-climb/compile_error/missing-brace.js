// A syntax error is found before any case runs.
const hill = require("fs").readFileSync("input.txt", "utf8");
const stride = hill.indexOf("\n") + 1;
const heights = hill.replace("S", "a").replace("E", "z");

// A Map keeps the order of insertion, so it serves as the queue too.
const steps = new Map([[hill.indexOf("E"), 0]]);
for (const [at, n] of steps) {
  for (const before of [at - stride, at + stride, at - 1, at + 1]) {
    if (!steps.has(before) && heights.charCodeAt(before) >= heights.charCodeAt(at) - 1) {
      steps.set(before, n + 1);
    }
}
const nearest = [...steps.keys()].find((at) => heights[at] === "a");
console.log(`Part 1: ${steps.get(hill.indexOf("S")) ?? -1}`);
console.log(`Part 2: ${steps.get(nearest) ?? -1}`);
