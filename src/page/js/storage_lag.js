'use strict';

// Chromium gives unrelated tabs a process each, and so a copy each of `localStorage`. A tab learns of another's write
// with the `storage` event. Here such tabs share one copy, so a search hides the write from them until that event.

/** @typedef {{ key: string, oldValue: string | null, isSeen: boolean }} Write One for all the windows of a tab. */

/** @type {Write[]} Oldest first. */
let unseen = [];

/** @param {Write} write */
function holdBack(write) {
  unseen = [...unseen.filter(({ isSeen }) => !isSeen), write];
}

/**
 * An item as this window sees it.
 * @type {(key: string, value: string | undefined) => string | undefined}
 */
function asSeen(key, value) {
  const write = unseen.find((it) => it.key === key && !it.isSeen);
  return write === undefined ? value : (write.oldValue ?? undefined);
}

/**
 * A window sees its own write to a key, whatever came before it. With no key, it sees all: a lock is taken to come
 * behind the writes of its last holder.
 * @param {string} [key]
 */
function catchUp(key = undefined) {
  for (const write of unseen) write.isSeen ||= key === undefined || write.key === key;
}

module.exports = { asSeen, catchUp, holdBack };
