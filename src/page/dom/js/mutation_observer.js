'use strict';

const { isNode } = require('native:dom');
const { INTERNAL, defineInterface, requireCallback, toDictionary, toSequence } = require('../../../web/js/webidl.js');
const { listeners } = require('./mutation.js');
const { MutationRecord } = require('./mutation_record.js');
const registry = require('./observer_registry.js');

listeners.observers = registry;

/** @param {import('./mutation_record.js').Change} change */
const makeRecord = (change) => new MutationRecord(INTERNAL, change);

/** @param {string} problem */
const observeError = (problem) => new TypeError(`Failed to execute 'observe' on 'MutationObserver': ${problem}`);

/** @type {(init: unknown) => import('./observer_registry.js').Options} */
function toOptions(init) {
  const given = toDictionary(init, 'MutationObserverInit');
  const { attributeFilter, attributeOldValue, characterDataOldValue } = given;
  const { attributes = attributeOldValue !== undefined || attributeFilter !== undefined } = given;
  const { characterData = characterDataOldValue !== undefined, childList, subtree } = given;
  const filter = attributeFilter === undefined ? undefined : toSequence(attributeFilter).map((name) => `${name}`);
  if (!attributes && (attributeOldValue || filter)) {
    throw observeError("'attributeOldValue' and 'attributeFilter' need 'attributes' to be true or not present.");
  }
  if (!characterData && characterDataOldValue) {
    throw observeError("'characterDataOldValue' needs 'characterData' to be true or not present.");
  }
  if (!attributes && !characterData && !childList) {
    throw observeError(
      "The options object must set at least one of 'attributes', 'characterData', or 'childList' to true.",
    );
  }
  const oldValue = { attributes: !!attributeOldValue, characterData: !!characterDataOldValue, childList: false };
  return { childList, attributes, characterData, subtree, oldValue, filter, replaced: false };
}

class MutationObserver {
  /** @type {import('./observer_registry.js').Observer} */
  #observer;

  /** @param {Function} callback */
  constructor(callback) {
    requireCallback(callback, "construct 'MutationObserver'");
    this.#observer = {
      self: this,
      callback,
      makeRecord,
      order: registry.nextOrder(),
      records: [],
      epoch: 0,
      deliveries: 0,
      pending: false,
      options: new WeakMap(),
      lastChange: undefined,
    };
  }

  /**
   * @param {unknown} target
   * @param {unknown} [options]
   */
  observe(target, options = undefined) {
    if (!isNode(target)) throw observeError("parameter 1 is not of type 'Node'.");
    registry.register(target, this.#observer, toOptions(options));
  }

  disconnect() {
    this.#observer.epoch++;
    registry.takeRecords(this.#observer);
  }

  takeRecords() {
    return registry.takeRecords(this.#observer);
  }
}
defineInterface(MutationObserver);

module.exports = { MutationObserver };
