'use strict';

// https://html.spec.whatwg.org/#the-storageevent-interface

const { Event, reinitialize } = require('../../../web/js/event.js');
const { fieldsOf } = require('../../../web/js/event_type.js');
const { defineInterface, requireArguments } = require('../../../web/js/webidl.js');

const nullableString = (/** @type {unknown} */ value) => (value === undefined || value === null ? null : `${value}`);

/** @param {Record<string, unknown>} given */
function convert({ key, newValue, oldValue, storageArea = null, url = '' }) {
  [key, newValue, oldValue] = [key, newValue, oldValue].map(nullableString);
  return { key, newValue, oldValue, storageArea, url: `${url}`.toWellFormed() };
}

class StorageEvent extends Event {
  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "construct 'StorageEvent'");
    super(type, init);
    Object.assign(fieldsOf(this), convert(init ?? {}));
  }

  get key() {
    return fieldsOf(this).key;
  }

  get oldValue() {
    return fieldsOf(this).oldValue;
  }

  get newValue() {
    return fieldsOf(this).newValue;
  }

  get url() {
    return fieldsOf(this).url;
  }

  get storageArea() {
    return fieldsOf(this).storageArea;
  }

  /**
   * @param {string} type
   * @param {any[]} rest
   */
  initStorageEvent(type, ...rest) {
    requireArguments(arguments.length, 1, "execute 'initStorageEvent' on 'StorageEvent'");
    const [bubbles, cancelable, key, oldValue, newValue, url, storageArea] = rest;
    const fields = convert({ key, oldValue, newValue, url, storageArea });
    if (reinitialize(this, type, bubbles, cancelable)) Object.assign(fieldsOf(this), fields);
  }
}

defineInterface(StorageEvent);

module.exports = { StorageEvent };
