const fs = require("fs");

const args = process.argv.slice(2);
if (args.length !== 1) {
  console.log("usage: sum FILE");
  process.exit(2);
}
const numbers = fs.readFileSync(args[0], "utf8").split("\n").map(Number);
fs.writeFileSync("sum.txt", `${numbers.reduce((a, b) => a + b, 0)}\n`);
