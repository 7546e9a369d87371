'use strict';
// Flowing mode, in which a readable stream reads itself and emits `data`.

const { nextTick } = require('native:node');
const { isNode10 } = require('../base.js');

/** @import { Parts } from '../readable-state.js' */

class Flow {
  /** @type {boolean | null} Null while nothing consumes the stream. */
  isOn = null;
  /** @type {boolean | null} Whether `pause` or `resume` was called last. A `readable` listener overrules `resume`. */
  wasPaused = null;
  /** The `resume` event is on its way. */
  isStarting = false;
  hasEmitted = false;

  /** @type {Parts} */
  #parts;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  /** @param {unknown} chunk */
  emit(chunk) {
    this.hasEmitted = true;
    this.#parts.stream.emit('data', chunk);
  }

  drain() {
    const { stream } = this.#parts;
    while (this.isOn && stream.read() !== null);
  }

  /**
   * Stopping takes effect at once. Starting takes a tick, so that the caller can add its listeners first.
   * @param {'pause' | 'resume'} request
   */
  obey(request) {
    const { life, notifier, stream } = this.#parts;
    if (life.destroyed && !isNode10) return;
    if (request === 'pause' && this.isOn !== false) {
      this.isOn = false;
      stream.emit('pause');
    } else if (request === 'resume' && !this.isOn) {
      this.isOn = !notifier.hasListener;
      if (!this.isStarting) nextTick(() => this.#start());
      this.isStarting = true;
    }
    this.wasPaused = request === 'pause';
  }

  /** Picks the mode that suits the listeners that are left. */
  reconsider() {
    const { notifier, stream } = this.#parts;
    notifier.countListeners();
    if (this.isStarting && this.wasPaused === false) this.isOn = true;
    else if (stream.listenerCount('data') > 0) stream.resume();
    else if (!notifier.hasListener && !isNode10) this.isOn = null;
  }

  #start() {
    const { source, stream } = this.#parts;
    const prompt = () => source.owesAnswer || stream.read(0);
    prompt();
    this.isStarting = false;
    stream.emit('resume');
    this.drain();
    if (this.isOn) prompt();
  }
}

module.exports = { Flow };
