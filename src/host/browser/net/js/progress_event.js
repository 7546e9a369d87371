'use strict';

const { Event } = require('../../../common/js/event.js');
const { defineInterface, requireArguments } = require('../../../common/js/webidl.js');

/** The events that `XMLHttpRequest`, its upload and `FileReader` all have. */
const PROGRESS_EVENTS = ['loadstart', 'progress', 'abort', 'error', 'load', 'loadend'];

class ProgressEvent extends Event {
  #lengthComputable;
  #loaded;
  #total;

  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "construct 'ProgressEvent'");
    super(type, init);
    this.#lengthComputable = !!init?.lengthComputable;
    this.#loaded = +(init?.loaded ?? 0);
    this.#total = +(init?.total ?? 0);
  }

  get lengthComputable() {
    return this.#lengthComputable;
  }

  get loaded() {
    return this.#loaded;
  }

  get total() {
    return this.#total;
  }
}

/** @param {string} type */
function progressEvent(type, loaded = 0, total = 0, lengthComputable = total > 0) {
  return new ProgressEvent(type, { lengthComputable, loaded, total });
}

defineInterface(ProgressEvent);

module.exports = { PROGRESS_EVENTS, ProgressEvent, progressEvent };
