'use strict';
// Writes that have begun and not ended. They are listed if an exit or a signal ends the run now.

const { callSite, isCompared, noteUnsupported } = require('native:engine');

/** @type {Map<object, { describe: () => string | undefined, where: string | undefined, isToSocket: boolean }>} */
const writes = new Map();

require('../../js/unfinished.js').addSource(function* () {
  for (const { describe, where, isToSocket } of writes.values()) {
    const what = describe();
    if (what === undefined) continue;
    // Node lets its pool finish, so only a socket's share is unknown.
    if (isCompared && isToSocket)
      noteUnsupported(`the script ends during a write, and Node may have done any part of it: ${what}`);
    yield { what, where };
  }
});

/** @type {(owner: object, describe: () => string | undefined, isToSocket?: boolean) => void} */
const beginWrite = (owner, describe, isToSocket = false) =>
  void writes.set(owner, { describe, where: callSite(), isToSocket });

/** @type {(owner: object) => void} */
const endWrite = (owner) => void writes.delete(owner);

/** @param {number} count */
const countBytes = (count) => `${count} byte${count === 1 ? '' : 's'}`;

/**
 * Wraps a stream's `write` or `end`, so that what it buffers is listed with the line of the oldest write. The stream
 * calls `endWrite` when it is destroyed.
 * @param {Function} method
 * @param {(stream: any) => string} nameOf
 * @param {boolean} [isToSocket]
 */
const listingBuffered = (method, nameOf, isToSocket) =>
  /** @type {(this: any, ...args: unknown[]) => unknown} */
  function (...args) {
    const state = this._writableState;
    const wasEmpty = state.length === 0;
    const result = method.apply(this, args);
    if (wasEmpty && state.length > 0 && !this.destroyed) {
      beginWrite(
        this,
        () => (state.length > 0 ? `${countBytes(state.length)} buffered for ${nameOf(this)}` : undefined),
        isToSocket,
      );
    }
    return result;
  };

module.exports = { beginWrite, countBytes, endWrite, listingBuffered };
