'use strict';

/** How many spent slots may lie at the front before the rest is moved down. */
const SLACK = 1024;

/** A first-in, first-out queue. `Array.prototype.shift` moves every item, so a long array would cost its square. */
class Fifo {
  /** @type {any[]} */
  items = [];
  head = 0;
  length = 0;

  /** @param {unknown} item */
  push(item) {
    this.items[this.head + this.length++] = item;
  }

  /** @param {unknown} item */
  unshift(item) {
    if (this.head > 0) this.items[--this.head] = item;
    else this.items.unshift(item);
    this.length++;
  }

  peek() {
    return this.items[this.head];
  }

  /** The queue must not be empty. */
  shift() {
    const item = this.items[this.head];
    this.items[this.head++] = undefined;
    if (--this.length === 0) {
      this.head = 0;
    } else if (this.head > SLACK && this.head > this.length) {
      this.items = this.toArray();
      this.head = 0;
    }
    return item;
  }

  toArray() {
    return this.items.slice(this.head, this.head + this.length);
  }

  /** Empties the queue and returns what it held. */
  takeAll() {
    const all = this.toArray();
    this.items = [];
    this.head = this.length = 0;
    return all;
  }
}

module.exports = { Fifo };
