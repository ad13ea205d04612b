// The queues that solutions written for LeetCode use without an import.
"use strict";

/** @typedef {any} Item */

class Deque {
  /** @type {Map<number, Item>} */
  #items = new Map();
  #first = 0;

  constructor(/** @type {Item[]} */ items = []) { items.forEach((item) => this.pushBack(item)); }
  static fromArray(/** @type {Item[]} */ items) { return new this(items); }

  #take(/** @type {number} */ at) {
    const item = this.#items.get(at) ?? null;
    this.#items.delete(at);
    return item;
  }

  pushBack(/** @type {Item} */ item) { return this.#items.set(this.#first + this.size(), item), this; }
  pushFront(/** @type {Item} */ item) { return this.#items.set(--this.#first, item), this; }
  popBack() { return this.#take(this.#first + this.size() - 1); }
  popFront() { return this.#take(this.#first++); }
  front() { return this.#items.get(this.#first) ?? null; }
  back() { return this.#items.get(this.#first + this.size() - 1) ?? null; }
  size() { return this.#items.size; }
  isEmpty() { return this.size() === 0; }
  clear() { this.#items.clear(); }
  toArray() { return Array.from({ length: this.size() }, (_, i) => this.#items.get(this.#first + i)); }
}

class Queue extends Deque {
  enqueue(/** @type {Item} */ item) { return this.pushBack(item); }
  push(/** @type {Item} */ item) { return this.pushBack(item); }
  dequeue() { return this.popFront(); }
  pop() { return this.popFront(); }
}

class PriorityQueue {
  /** @type {Item[]} */
  #heap = [];
  /** @type {(a: Item, b: Item) => number} */
  #compare;

  /** @param {Item} order a comparison, or an object that has one as compare */
  constructor(order, /** @type {Item[]} */ items = []) {
    this.#compare = order.compare ?? order;
    items.forEach((item) => this.enqueue(item));
  }
  static fromArray(/** @type {Item[]} */ items, /** @type {Item} */ order) { return new this(order, items); }

  enqueue(/** @type {Item} */ item) {
    const heap = this.#heap;
    let at = heap.length;
    for (let parent; at > 0 && this.#compare(heap[(parent = (at - 1) >> 1)], item) > 0; at = parent) heap[at] = heap[parent];
    heap[at] = item;
    return this;
  }

  dequeue() {
    const heap = this.#heap, first = this.front(), last = heap.pop();
    let at = 0;
    for (let child; (child = 2 * at + 1) < heap.length; at = child) {
      if (child + 1 < heap.length && this.#compare(heap[child], heap[child + 1]) > 0) child++;
      if (!(this.#compare(last, heap[child]) > 0)) break;
      heap[at] = heap[child];
    }
    if (heap.length > 0) heap[at] = last;
    return first;
  }

  push(/** @type {Item} */ item) { return this.enqueue(item); }
  pop() { return this.dequeue(); }
  front() { return this.#heap[0] ?? null; }
  back() { return this.toArray().pop() ?? null; }
  size() { return this.#heap.length; }
  isEmpty() { return this.size() === 0; }
  clear() { this.#heap = []; }
  toArray() { return [...this.#heap].sort(this.#compare); }
  [Symbol.iterator]() { return this.toArray().values(); }
}

/** @param {number} sign */
const byPriority = (sign) =>
  class extends PriorityQueue {
    /** @param {Item} [order] gives an item's priority, or is an object that has a comparison as compare */
    constructor(order = (/** @type {Item} */ item) => item, /** @type {Item[]} */ items = []) {
      super(order.compare ?? ((/** @type {Item} */ a, /** @type {Item} */ b) => sign * (Number(order(a) > order(b)) - Number(order(a) < order(b)))), items);
    }
  };

module.exports = { Deque, Queue, PriorityQueue, MinPriorityQueue: byPriority(1), MaxPriorityQueue: byPriority(-1) };
