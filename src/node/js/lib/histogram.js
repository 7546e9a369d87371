'use strict';
// The histograms of `perf_hooks`. A value is kept to so many significant figures, so memory does not grow with the count.

const { clearInterval, setInterval } = require('native:node');
const { clock } = require('native:process');
const { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE, coded } = require('./errors.js');
const { validateInteger, validateNumber, validateObject } = require('./validators.js');

/** The minimum of an empty histogram. */
const NO_MINIMUM = 2n ** 63n - 1n;

class Tally {
  /** @type {Map<number, number>} How often each rounded value has come. */
  counts = new Map();
  count = 0;
  exceeds = 0;

  constructor(highest = Number.MAX_SAFE_INTEGER, figures = 3) {
    this.highest = highest;
    this.figures = figures;
  }

  /** @param {number} value */
  add(value, times = 1) {
    if (value > this.highest) return void (this.exceeds += times);
    const rounded = Number(value.toPrecision(this.figures + 1));
    this.counts.set(rounded, (this.counts.get(rounded) ?? 0) + times);
    this.count += times;
  }

  /** @param {(value: number) => number} term */
  average(term) {
    return [...this.counts].reduce((sum, [value, times]) => sum + term(value) * times, 0) / this.count;
  }

  /** @param {number} percent */
  valueAt(percent) {
    let left = Math.max(1, Math.round((percent / 100) * this.count));
    return [...this.counts].sort(([a], [b]) => a - b).find(([, times]) => (left -= times) <= 0)?.[0] ?? 0;
  }
}

/** @type {(histogram: Histogram) => Tally} */
let tallyOf;

class Histogram {
  #tally;

  static {
    tallyOf = (histogram) => histogram.#tally;
  }

  /** @param {Tally} tally */
  constructor(tally) {
    if (!(tally instanceof Tally)) throw coded(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
    this.#tally = tally;
  }

  get count() {
    return this.#tally.count;
  }

  get exceeds() {
    return this.#tally.exceeds;
  }

  get min() {
    return Number(this.minBigInt);
  }

  get minBigInt() {
    return this.count === 0 ? NO_MINIMUM : BigInt(this.#tally.valueAt(0));
  }

  get max() {
    return this.#tally.valueAt(100);
  }

  get mean() {
    return this.#tally.average((value) => value);
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#tally.average((value) => (value - mean) ** 2));
  }

  /** Each step halves what is left: 0, 50, 75 and so on. */
  get percentiles() {
    const [steps, { max }] = [new Map(), this];
    for (let left = 100, value = -1; this.count > 0 && value < max; left /= 2) {
      steps.set(100 - left, (value = this.#tally.valueAt(100 - left)));
    }
    return steps.set(100, max);
  }

  get percentilesBigInt() {
    return new Map([...this.percentiles].map(([percent, value]) => [percent, BigInt(value)]));
  }

  /** @param {number} percent */
  percentile(percent) {
    validateNumber(percent, 'percentile');
    if (!(percent > 0 && percent <= 100)) throw ERR_OUT_OF_RANGE('percentile', '> 0 && <= 100', percent);
    return this.#tally.valueAt(percent);
  }

  /** @param {number} percent */
  percentileBigInt(percent) {
    return BigInt(this.percentile(percent));
  }

  reset() {
    this.#tally = new Tally(this.#tally.highest, this.#tally.figures);
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev, percentiles } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(percentiles) };
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    return #tally in this ? Object.assign(new (class Histogram {})(), this.toJSON()) : this;
  }
}

for (const name of /** @type {const} */ (['count', 'exceeds', 'max'])) {
  Object.defineProperty(Histogram.prototype, `${name}BigInt`, {
    get() {
      return BigInt(this[name]);
    },
    configurable: true,
  });
}

/** @param {unknown} value */
const fromBigInt = (value) => /** @type {number} */ (typeof value === 'bigint' ? Number(value) : value);

class RecordableHistogram extends Histogram {
  /** @type {number | undefined} */
  #lastReading;

  /** @param {number | bigint} value */
  record(value) {
    validateInteger(fromBigInt(value), 'val', 1);
    tallyOf(this).add(Number(value));
  }

  recordDelta() {
    const now = clock();
    if (this.#lastReading !== undefined) tallyOf(this).add(now - this.#lastReading);
    this.#lastReading = now;
  }

  /** @param {RecordableHistogram} other */
  add(other) {
    if (!(other instanceof RecordableHistogram)) throw ERR_INVALID_ARG_TYPE('other', 'RecordableHistogram', other);
    for (const [value, times] of [...tallyOf(other).counts]) tallyOf(this).add(value, times);
  }
}

/** Records the nanoseconds between the beats of a timer. */
class ELDHistogram extends Histogram {
  #resolution;
  /** @type {unknown} */
  #timer;

  /** @param {number} resolution */
  constructor(resolution) {
    super(new Tally());
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer !== undefined) return false;
    /** @type {number | undefined} */
    let lastBeat;
    this.#timer = setInterval(() => {
      const now = clock();
      if (lastBeat !== undefined) tallyOf(this).add(now - lastBeat);
      lastBeat = now;
    }, this.#resolution).unref();
    return true;
  }

  disable() {
    const wasEnabled = this.#timer !== undefined;
    this.#timer = clearInterval(this.#timer);
    return wasEnabled;
  }

  [Symbol.dispose]() {
    this.disable();
  }
}

/** @param {any} [options] */
function createHistogram(options = {}) {
  validateObject(options, 'options');
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = options;
  validateInteger(fromBigInt(lowest), 'options.lowest', 1);
  validateInteger(fromBigInt(highest), 'options.highest', 2 * Number(lowest));
  validateInteger(figures, 'options.figures', 1, 5);
  return new RecordableHistogram(new Tally(Number(highest), figures));
}

/** @param {any} [options] */
function monitorEventLoopDelay(options = {}) {
  validateObject(options, 'options');
  const { resolution = 10 } = options;
  validateInteger(resolution, 'options.resolution', 1);
  return new ELDHistogram(resolution);
}

module.exports = { RecordableHistogram, createHistogram, monitorEventLoopDelay };
