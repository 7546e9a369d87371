'use strict';

const { INTERNAL, defineInterface, requireInternal } = require('../../../web/js/webidl.js');
const { staticNodeList } = require('./collections.js');

/** @import { Node } from 'native:dom' */

/**
 * @typedef {object} Change
 * @property {'childList' | 'attributes' | 'characterData'} type
 * @property {Node} target
 * @property {Node[]} [added]
 * @property {Node[]} [removed]
 * @property {Node | null} [previous]
 * @property {Node | null} [next]
 * @property {string} [name]
 * @property {string | null} [namespace]
 * @property {string | null} [old]
 * @property {string | null} [shown] The old value, for an observer that asked for it.
 * @property {object} [addedList]
 * @property {object} [removedList]
 */

class MutationRecord {
  #change;

  /**
   * @param {unknown} key
   * @param {Change} change
   */
  constructor(key, change) {
    if (key !== INTERNAL) requireInternal(key);
    this.#change = change;
  }

  get type() {
    return this.#change.type;
  }

  get target() {
    return this.#change.target;
  }

  get addedNodes() {
    return (this.#change.addedList ??= staticNodeList(this.#change.added ?? []));
  }

  get removedNodes() {
    return (this.#change.removedList ??= staticNodeList(this.#change.removed ?? []));
  }

  get previousSibling() {
    return this.#change.previous ?? null;
  }

  get nextSibling() {
    return this.#change.next ?? null;
  }

  get attributeName() {
    return this.#change.name ?? null;
  }

  get attributeNamespace() {
    return this.#change.namespace ?? null;
  }

  get oldValue() {
    return this.#change.shown ?? null;
  }
}
defineInterface(MutationRecord);

module.exports = { MutationRecord };
