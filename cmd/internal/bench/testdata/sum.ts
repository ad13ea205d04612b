import { readFileSync } from "fs";

const serial: number = SERIAL;
const [a, b]: number[] = readFileSync(0, "utf8").split(" ").map(Number);
console.log(String(a + b));
