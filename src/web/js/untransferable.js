'use strict';

/** What Node's `markAsUntransferable` was given, and the memory that its small Buffers share. */
const untransferable = new WeakSet();

module.exports = { untransferable };
