// Calls a contestant's functions or class. Arguments: its bundle, then the signature.
// It is one file, since each further one costs every run a millisecond.
"use strict";

const fs = require("node:fs");

/** @typedef {any} Any A value of the contestant's, which may be anything. */
/** @typedef {{ kind: string, name: string, fields: string[][], parts: Shape[] }} Shape */
/** @typedef {{ names: string[], inPlace: number, params: Shape[], result: Shape }} Declared */

/** @type {Any} */
const globals = globalThis;

/** @param {string[]} words */
function readSignature(words) {
  let at = 0;
  const next = () => words[at++];
  /** @type {<T>(make: () => T, count?: number) => T[]} */
  const several = (make, count = Number(next())) => Array.from({ length: count }, make);
  // A keyword may name a method or a field.
  const names = () => next().split(",").flatMap((name) => (name.endsWith("_") ? [name.slice(0, -1), name] : name));
  /** @type {Shape[]} */
  const records = [];
  /** @returns {Shape} */
  function shape() {
    const kind = next();
    /** @type {Shape} */
    const made = { kind, name: kind === "record" ? next() : "", fields: [], parts: [] };
    if (kind === "record") {
      made.parts = several(() => (made.fields.push(names()), shape()));
      records.push(made);
    } else if (kind === "tuple") made.parts = several(shape);
    else made.parts = several(shape, kind === "map" ? 2 : Number(["list", "set", "linked", "bintree", "option"].includes(kind)));
    return made;
  }
  const isClass = next() === "class";
  /** @type {Declared[]} */
  const functions = several(() => ({ names: names(), inPlace: Number(next()), params: several(shape), result: shape() }));
  return { isClass, functions, records };
}

/** @param {Shape} record */
const fieldNames = (record) => record.fields.map(([name]) => globals.gavelFields?.get(name) ?? name);

/**
 * Defines what a solution may use without declaring it.
 * @param {Shape[]} records
 */
function defineGlobals(records) {
  globals.ListNode = function ListNode(/** @type {Any} */ val = 0, next = null) {
    this.val = val;
    this.next = next;
  };
  globals.TreeNode = function TreeNode(/** @type {Any} */ val = 0, left = null, right = null) {
    this.val = val;
    this.left = left;
    this.right = right;
  };
  for (const record of records) {
    /** @this {Any} @param {Any[]} values */
    function Record(...values) {
      fieldNames(record).forEach((name, i) => (this[name] = values[i]));
    }
    if (!(record.name in globals)) globals[record.name] = Object.defineProperty(Record, "name", { value: record.name });
  }
  for (const name of ["Deque", "MaxPriorityQueue", "MinPriorityQueue", "PriorityQueue", "Queue"]) {
    Object.defineProperty(globals, name, {
      configurable: true,
      get: () => require("./gavel_queues.cjs")[/** @type {"Queue"} */ (name)],
      set(value) { Object.defineProperty(globals, name, { value, writable: true }); },
    });
  }
}

/**
 * @param {Buffer} data
 * @param {Any} scope
 */
function newReader(data, scope) {
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  let at = 0;
  const word = () => view.getInt32((at += 8) - 8, true);
  function text() {
    const size = word();
    const start = at;
    at += (size + 7) & ~7;
    return data.toString("utf8", start, start + size);
  }
  /** @param {Shape} shape */
  function list(shape) {
    const items = new Array(word());
    if (shape.kind === "int") {
      for (let i = 0, start = at; i < items.length; i++) items[i] = view.getInt32(start + 8 * i, true);
      at += 8 * items.length;
    } else {
      for (let i = 0; i < items.length; i++) items[i] = read(shape);
    }
    return items;
  }
  /** @param {Any[]} values */
  function link(values) {
    const { ListNode } = scope;
    let head = null;
    for (let i = values.length - 1; i >= 0; i--) {
      const node = new ListNode(values[i]);
      node.next = head;
      head = node;
    }
    return head;
  }
  /** @param {Any[]} nodes the values, which become their nodes */
  function grow(nodes) {
    const { TreeNode } = scope;
    // Children come after their parent, so they are made first.
    for (let i = word() - 1, child = nodes.length; i >= 0; i--) {
      const sides = view.getInt32(at + 8 * i, true);
      const node = new TreeNode(nodes[i]);
      node.right = sides & 2 ? nodes[--child] : null;
      node.left = sides & 1 ? nodes[--child] : null;
      nodes[i] = node;
    }
    at += 8 * nodes.length;
    return nodes[0] ?? null;
  }
  /** @param {Shape} shape */
  function record(shape) {
    const values = shape.parts.map(read);
    // A record may be named like one of Node's own classes, such as Event.
    const made = scope[shape.name] === globals[shape.name] ? {} : new scope[shape.name](...values);
    fieldNames(shape).forEach((name, i) => Reflect.set(made, name, values[i]));
    return made;
  }
  /** @param {Shape} shape @returns {Any} */
  function read(shape) {
    const { kind, parts } = shape;
    switch (kind) {
      case "int": return word();
      case "long": return view.getBigInt64((at += 8) - 8, true);
      case "float": return view.getFloat64((at += 8) - 8, true);
      case "bool": return word() !== 0;
      case "char": return String.fromCodePoint(word());
      case "string": return text();
      case "bigint": return BigInt(text());
      case "option": return word() ? read(parts[0]) : null;
      case "tuple": return parts.map(read);
      case "record": return record(shape);
      case "map": return new Map(list({ ...shape, kind: "tuple" }));
      case "set": return new Set(list(parts[0]));
      case "linked": return link(list(parts[0]));
      case "bintree": return grow(list(parts[0]));
      default: return list(parts[0]);
    }
  }
  return { word, read };
}

function newWriter() {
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
  /** @param {string} tag */
  function integer(tag, n = 0) {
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
  /** @param {Any} value */
  function other(value, more = "") {
    text("x", Array.isArray(value) ? "a list" : value == null ? String(value) : `a value of type ${value.constructor?.name ?? "Object"}${more}`);
  }
  /** @param {ArrayLike<Any>} items @param {Shape} shape */
  function list(items, { kind, parts }) {
    integer("l", items.length);
    if (kind === "tuple" || kind === "record") for (let i = 0; i < items.length; i++) write(items[i], parts[i] ?? parts[0]);
    else for (let i = 0, [part] = parts; i < items.length; i++) write(items[i], part);
  }
  /** A walk round a cycle comes back to a mark that moves on after ever more steps. @param {Any} head @param {Shape} shape */
  function linked(head, shape) {
    let count = 0;
    for (let node = head, mark; node != null; node = node.next) {
      if (node === mark) return integer("c");
      if (node.val === undefined) return other(node, " with no val");
      if ((++count & (count - 1)) === 0) mark = node;
    }
    integer("l", count);
    for (let node = head; count-- > 0; node = node.next) write(node.val, shape);
  }
  /** Subtrees may be shared, so a mark counts only below itself. @param {Any} root @param {Shape} shape */
  function tree(root, shape) {
    integer("t");
    for (const later = [root, undefined, 1]; later.length > 0; ) {
      let depth = later.pop(), mark = later.pop();
      for (let node = later.pop(); node != null; node = node.left) {
        if (node === mark) return integer("c");
        write(node.val, shape);
        if ((depth & (depth++ - 1)) === 0) mark = node;
        later.push(node.right, mark, depth);
      }
      integer("n");
    }
  }
  /** @param {Any} value @param {Shape} shape */
  function map(value, shape) {
    const pair = { ...shape, kind: "tuple" };
    const numbered = !["string", "char"].includes(shape.parts[0].kind);
    const entries = value instanceof Map ? [...value] : Object.entries(value).map(([k, v]) => [numbered && /^-?\d+$/.test(k) ? BigInt(k) : k, v]);
    list(entries, { ...shape, parts: [pair] });
  }
  /** @param {Any} value @param {Shape} shape */
  function record(value, shape) {
    const names = shape.fields.map((spellings) => spellings.find((name) => name in value) ?? "");
    if (names.includes("")) other(value, ` with no ${shape.fields[names.indexOf("")][0]}`);
    else list(names.map((name) => value[name]), shape);
  }
  /** @param {Any} value @param {Shape} shape */
  function structure(value, shape) {
    const { kind, parts } = shape;
    const isList = Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
    if (kind === "option") value == null ? integer("n") : write(value, parts[0]);
    else if (isList) ["list", "set", "tuple"].includes(kind) ? list(/** @type {Any} */ (value), shape) : other(value);
    else if (kind === "linked") linked(value, parts[0]);
    else if (kind === "bintree") tree(value, parts[0]);
    else if (value == null) other(value);
    else if (kind === "set" && value instanceof Set) list([...value], shape);
    else if (kind === "map" && (value instanceof Map || !(Symbol.iterator in value))) map(value, shape);
    else if (kind === "record") record(value, shape);
    else other(value);
  }
  /** @param {Any} value @param {Shape} shape */
  function write(value, shape) {
    if (typeof value === "number") {
      if (Number.isSafeInteger(value)) integer("i", value);
      else view.setFloat64(item("f"), value, true);
    } else if (typeof value === "bigint") {
      if (BigInt.asIntN(64, value) === value) view.setBigInt64(item("i"), value, true);
      else text("g", String(value));
    } else if (typeof value === "boolean") integer("b", Number(value));
    else if (typeof value === "string") text("s", value);
    else if (typeof value === "symbol") other(value);
    else structure(value, shape);
  }
  return { write, integer, text, flush };
}

/**
 * @param {Any[]} owners
 * @param {string[]} names
 * @param {Set<unknown>} inherited what those names mean where the contestant has not defined them
 * @returns {Any}
 */
function find(owners, names, inherited) {
  for (const owner of owners) {
    for (const name of names) {
      const found = owner?.[name];
      if (typeof found === "function" && !inherited.has(found)) return found.bind(owner);
    }
  }
}

/** @param {Any} error */
function describe(error) {
  const names = [];
  for (let kind = Object(error); (kind = Object.getPrototypeOf(kind)); ) names.push(kind.constructor.name);
  return `${names.slice(0, -1).join(" ") || "Object"}\n${error?.message ?? require("node:util").format(error)}`;
}

async function main() {
  const [, , bundle, ...words] = process.argv;
  const { isClass, functions, records } = readSignature(words);
  // The contestant's top-level code must not get at stdin first.
  const data = fs.readFileSync(0);
  defineGlobals(records);
  const sought = isClass ? functions.slice(0, 1) : functions;
  const inherited = new Set(functions.flatMap(({ names }) => names.flatMap((name) => [globals[name], Reflect.get({}, name)])));
  if (bundle.endsWith(".mjs")) await import(`./${bundle}`);
  else require(`./${bundle}`);

  const scope = globals.gavelScope ?? {};
  const { exported } = scope;
  const Solution = isClass ? undefined : (scope.Solution ?? exported?.Solution);
  const owners = [typeof Solution === "function" && new Solution(), Solution, scope, exported, { [exported?.name]: exported }];
  let callables = sought.map(({ names }) => find(owners, names, inherited));
  if (!callables.some(Boolean)) {
    const names = sought.flatMap(({ names }) => names);
    const lack = isClass ? `class named ${names[0]} was found` : `function named ${names.join(" or ")} was found, at the top level or in a class Solution`;
    console.error(`cannot call the function: no ${lack}`);
    process.exitCode = 1;
    return;
  }
  if (data.length === 0) return;

  const reader = newReader(data, scope), writer = newWriter(), errors = [];
  process.on("exit", writer.flush);
  for (let index; (index = reader.word()) >= 0; ) {
    const { params, inPlace, result } = functions[index];
    if (!callables[index]) return writer.text("m", "");
    const args = params.map(reader.read), constructs = isClass && index === 0;
    let value;
    try {
      value = constructs ? new callables[0](...args) : callables[index](...args);
      if (!constructs && typeof value?.then === "function") value = await value;
    } catch (error) {
      if (error instanceof RangeError && /call stack|allocation failed/.test(error.message)) throw error;
      writer.text("e", describe(error));
      errors.push(error);
      if (constructs) break;
      continue;
    }
    if (constructs) callables = functions.map(({ names }) => find([value], names, inherited));
    if (result.kind === "void") writer.integer("n");
    else writer.write(inPlace < 0 ? value : args[inPlace], result);
  }
  if (errors.length > 0) throw errors[0];
}

main();
