'use strict';
// The `readable` event. A reader who finds too little arms it, the next chunk fires it, and it is not scheduled twice
// for one read.

const { nextTick } = require('native:node');
const { isNode10 } = require('../base.js');

/** @import { Parts } from '../readable-state.js' */

class Notifier {
  isArmed = false;
  /** It has been scheduled, and nobody has read since. */
  isOutstanding = false;
  /** Lags a tick behind the removal of a listener. */
  hasListener = false;
  /** The data ended before anyone asked for it or listened, so the first listener is still to be told. */
  owesTheEnd = false;

  /** @type {Parts} */
  #parts;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  schedule() {
    if (!this.isOutstanding) nextTick(() => this.#fire());
    this.isOutstanding = true;
    this.isArmed = false;
  }

  /**
   * The end of the data is announced whether or not anyone has asked.
   * @param {boolean} mustWait
   */
  noteCompletion(mustWait) {
    if (mustWait && !this.hasListener && !isNode10 && !this.#parts.flow.isOn) {
      this.owesTheEnd = true;
    } else if (mustWait) {
      this.isOutstanding &&= !isNode10;
      this.schedule();
    } else {
      const isKnown = isNode10 && this.isOutstanding;
      this.isOutstanding = true;
      this.isArmed = false;
      if (!isKnown) this.#fire();
    }
  }

  /** The first listener stops the flow, and is told of what is there already. */
  welcomeListener() {
    const { backlog, endEmitted, flow, source, stream } = this.#parts;
    if (this.hasListener || endEmitted) return;
    flow.isOn = false;
    this.hasListener = this.isArmed = true;
    this.isOutstanding = false;
    if (backlog.size > 0 || this.owesTheEnd) this.schedule();
    if (backlog.size === 0 && !source.owesAnswer) nextTick(() => stream.read(0));
    this.owesTheEnd = false;
  }

  countListeners() {
    this.hasListener = this.#parts.stream.listenerCount('readable') > 0;
  }

  #fire() {
    const { backlog, flow, life, stream } = this.#parts;
    const isReadable = backlog.size > 0 || backlog.isComplete;
    if (isReadable && !life.destroyed && !life.errored) {
      stream.emit('readable');
      this.isOutstanding &&= isNode10;
    }
    if (flow.isOn) flow.drain();
    else this.isArmed ||= !backlog.isComplete && backlog.size <= backlog.capacity;
  }
}

module.exports = { Notifier };
