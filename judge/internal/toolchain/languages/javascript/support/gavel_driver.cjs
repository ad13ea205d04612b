// Calls a contestant's function. Arguments: its bundle, then the signature.
"use strict";

const fs = require("node:fs");

/** @typedef {(...args: unknown[]) => unknown} Callable */
/** @typedef {{ [name: string]: unknown }} Scope */

/**
 * @param {Buffer} data
 * @param {string[]} kinds
 */
function readArguments(data, kinds) {
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  let at = 8;
  /**
   * @param {string} kind
   * @param {number} level how many lists of the kind are already open
   * @returns {unknown}
   */
  function read(kind, level) {
    const word = view.getInt32(at, true);
    const start = (at += 8);
    switch (kind[level]) {
      case "i":
        return word;
      case "l":
        return view.getBigInt64(start - 8, true);
      case "f":
        return view.getFloat64(start - 8, true);
      case "b":
        return word !== 0;
      case "s":
        at += (word + 7) & ~7;
        return data.toString("utf8", start, start + word);
    }
    const list = new Array(word);
    if (kind[level + 1] === "i") {
      for (let i = 0; i < word; i++) list[i] = view.getInt32(start + 8 * i, true);
      at += 8 * word;
    } else {
      for (let i = 0; i < word; i++) list[i] = read(kind, level + 1);
    }
    return list;
  }
  return kinds.map((kind) => read(kind, 0));
}

/**
 * @param {unknown} result
 * @param {number} resultDepth
 */
function writeResult(result, resultDepth) {
  const buffer = Buffer.alloc(1 << 16);
  const view = new DataView(buffer.buffer);
  let at = 0;
  function flush() {
    fs.writeFileSync(3, buffer.subarray(0, at));
    at = 0;
  }
  /** @param {string} tag @returns {number} where the item's word goes */
  function item(tag) {
    if (at + 9 > buffer.length) flush();
    buffer[at] = tag.charCodeAt(0);
    return (at += 9) - 8;
  }
  /** @param {string} tag @param {number} n */
  function integer(tag, n) {
    const word = item(tag);
    view.setInt32(word, n | 0, true);
    view.setInt32(word + 4, Math.floor(n / 2 ** 32), true);
  }
  /** @param {string} tag @param {string} value */
  function text(tag, value) {
    const size = Buffer.byteLength(value);
    integer(tag, size);
    if (at + size <= buffer.length) {
      at += buffer.write(value, at);
    } else {
      flush();
      fs.writeFileSync(3, value);
    }
  }
  /** @param {unknown} value @param {number} depth */
  function write(value, depth) {
    if (typeof value === "number") {
      if (Number.isSafeInteger(value)) integer("i", value);
      else view.setFloat64(item("f"), value, true);
    } else if (typeof value === "bigint") {
      if (BigInt.asIntN(64, value) === value) view.setBigInt64(item("i"), value, true);
      else text("x", "an integer beyond 64 bits");
    } else if (typeof value === "boolean") {
      integer("b", Number(value));
    } else if (typeof value === "string") {
      text("s", value);
    } else if (depth > 0 && (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value))) {
      const list = /** @type {ArrayLike<unknown>} */ (value);
      integer("l", list.length);
      for (let i = 0; i < list.length; i++) write(list[i], depth - 1);
    } else {
      text("x", Array.isArray(value) ? "a list" : value == null ? String(value) : `a value of type ${value.constructor?.name ?? "Object"}`);
    }
  }
  write(result, resultDepth);
  flush();
}

/**
 * @param {Scope} scope the bundle's top-level names, and its CommonJS exports
 * @param {string[]} names
 * @returns {Callable | undefined}
 */
function find(scope, names) {
  const exported = /** @type {Scope} */ (Object(scope.exported));
  const Solution = /** @type {(new () => Scope) & Scope | undefined} */ (scope.Solution ?? exported.Solution);
  const instance = typeof Solution === "function" ? new Solution() : undefined;
  for (const owner of [instance, Solution, scope, exported]) {
    for (const name of names) {
      const found = owner?.[name];
      if (typeof found === "function") return found.bind(owner);
    }
  }
  const lone = scope.exported;
  return typeof lone === "function" && names.includes(lone.name) ? /** @type {Callable} */ (lone) : undefined;
}

/** Reads the arguments before the contestant's top-level code can. */
function readStdin() {
  const [, , , , , ...kinds] = process.argv;
  const data = fs.readFileSync(0);
  return data.length > 0 ? readArguments(data, kinds) : undefined;
}

async function main() {
  const [, , bundle, names, depth] = process.argv;
  const args = readStdin();
  if (bundle.endsWith(".mjs")) await import(`./${bundle}`);
  else require(`./${bundle}`);
  const callable = find(Reflect.get(globalThis, "gavelScope") ?? {}, names.split(","));
  if (callable === undefined) {
    const sought = names.replaceAll(",", " or ");
    console.error(`cannot call the function: no function named ${sought} was found, at the top level or in a class Solution`);
    process.exitCode = 1;
  } else if (args !== undefined) {
    writeResult(await callable(...args), Number(depth));
  }
}

main();
