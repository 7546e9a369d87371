'use strict';
// Loaded into real Node ahead of a program, to stand for a slower machine: each look at the clock takes 0.1 ms.
// A spin then makes less garbage. V8 posts a task as its young generation fills, and Node drains after each such task.

const { now } = Date;
const neverNotified = new Int32Array(new SharedArrayBuffer(4));

Date.now = () => {
  Atomics.wait(neverNotified, 0, 0, 0.1);
  return now();
};
