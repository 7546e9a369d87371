'use strict';
// The readable side of a stream. It serves reads and emits `end`, and leaves the rest to four parts:
//
//   `_read`, `push` ⇄ Source ─▶ Backlog ─▶ `read()` ─▶ Flow (`data`)
//                        └────▶ Notifier (`readable`)

const { nextTick } = require('native:node');
const { isNode10, sideOptions } = require('./base.js');
const { Side } = require('./life.js');
const { Backlog } = require('./readable/backlog.js');
const { Flow } = require('./readable/flow.js');
const { Notifier } = require('./readable/notifier.js');
const { Source } = require('./readable/source.js');

/** @typedef {InstanceType<typeof import('./life.js').Life>} Life */
/** @typedef {ReadableState} Parts */

class ReadableState extends Side {
  /** @type {InstanceType<typeof Source>} */
  source = new Source(this);
  /** @type {InstanceType<typeof Notifier>} */
  notifier = new Notifier(this);
  /** @type {InstanceType<typeof Flow>} */
  flow = new Flow(this);
  /** @type {any[]} */
  pipes = [];
  /** @type {Set<object> | null} The destinations that are full. */
  awaitDrainWriters = null;
  /** @type {boolean | undefined} False if the side was switched off. */
  readable;
  endEmitted = false;

  /**
   * @param {Life} life
   * @param {any} options
   * @param {boolean} isDuplex
   */
  constructor(life, options, isDuplex) {
    super(life);
    const { objectMode, highWaterMark, defaultEncoding } = sideOptions(options, isDuplex ? 'readable' : undefined);
    this.backlog = new Backlog(objectMode, highWaterMark);
    this.defaultEncoding = defaultEncoding;
    if (options?.encoding) this.backlog.decodeAs(options.encoding);
  }

  start() {
    if (this.notifier.isArmed) this.source.prefetch();
  }

  revive() {
    this.source.owesAnswer = false;
    this.backlog.isComplete = this.endEmitted = this.readable === false;
  }

  /** @param {number} wanted NaN for whatever there is, or 0 only to set things going. */
  read(wanted) {
    const { backlog, notifier } = this;
    if (wanted > backlog.capacity) backlog.growTo(wanted);
    if (wanted !== 0) notifier.isOutstanding = false;

    if (backlog.isComplete && backlog.size === 0) this.#endSoon();
    else if (wanted === 0 && notifier.isArmed && !backlog.expectsMore()) notifier.schedule();
    else if (!(wanted <= 0 && backlog.isComplete)) return this.#serve(wanted);
    return null;
  }

  /**
   * The source is asked first if the read would leave room, since what it pushes at once may go into this very read.
   * @param {number} wanted
   */
  #serve(wanted) {
    const { backlog, flow, life, notifier } = this;
    let size = backlog.portion(wanted, flow.isOn);
    const hasDemand = notifier.isArmed || backlog.size === 0 || backlog.size - size < backlog.capacity;
    if (hasDemand && this.source.ask()) size = backlog.portion(wanted, flow.isOn);

    const chunk = size > 0 ? backlog.take(size) : null;
    notifier.isArmed ||= size > 0 ? backlog.size === 0 && !backlog.isComplete : backlog.size <= backlog.capacity;
    // A reader who got just what was asked for learns of the end from the next read.
    if (backlog.isComplete && backlog.size === 0 && size !== wanted) this.#endSoon();
    if (size > 0) {
      this.awaitDrainWriters?.clear();
      if (isNode10 || !(life.errorEmitted || life.closeEmitted)) flow.emit(chunk);
    }
    return chunk;
  }

  /** How Node 10 goes on when a pipe drains: with no tick and no `resume` event. */
  flowAtOnce() {
    this.flow.isOn = true;
    this.flow.drain();
  }

  /** @param {unknown} event */
  listenerAdded(event) {
    if (event === 'readable') this.notifier.welcomeListener();
    if (event !== 'data') return;
    this.notifier.countListeners();
    if (this.flow.isOn !== false) this.stream.resume();
  }

  /** Waits a tick, so that a `once` listener can add itself again without the stream starting to flow. */
  readableListenerRemoved() {
    nextTick(() => this.flow.reconsider());
  }

  #endSoon() {
    this.notifier.owesTheEnd = false;
    if (!this.endEmitted) nextTick(() => this.#end());
  }

  #end() {
    const { backlog, life, stream } = this;
    const wasCutOff = !isNode10 && (life.errored || life.closeEmitted);
    // An `unshift` may have put something back meanwhile.
    if (this.endEmitted || backlog.size > 0 || wasCutOff) return;
    this.endEmitted = true;
    stream.emit('end');
    const other = stream._writableState;
    if (stream.writable && stream.allowHalfOpen === false) nextTick(() => stream.writable && stream.end());
    else if (life.autoDestroy && (!other || other.finished || other.writable === false)) stream.destroy();
  }
}

/** Libraries reach into `_readableState`, and expect Node's names there. */
const ALIASES = {
  backlog: {
    buffer: 'chunks',
    decoder: 'decoder',
    encoding: 'encoding',
    ended: 'isComplete',
    highWaterMark: 'capacity',
    length: 'size',
    objectMode: 'holdsObjects',
  },
  flow: { dataEmitted: 'hasEmitted', flowing: 'isOn', paused: 'wasPaused', resumeScheduled: 'isStarting' },
  notifier: { emittedReadable: 'isOutstanding', needReadable: 'isArmed', readableListening: 'hasListener' },
  source: { reading: 'owesAnswer', readingMore: 'isPrefetching', sync: 'mustNotEmit' },
};
for (const [part, fields] of Object.entries(ALIASES)) {
  for (const [alias, field] of Object.entries(fields)) {
    Object.defineProperty(ReadableState.prototype, alias, {
      get() {
        return this[part][field];
      },
      set(value) {
        this[part][field] = value;
      },
    });
  }
}

module.exports = { ReadableState };
