'use strict';

// An animation's timing: https://drafts.csswg.org/web-animations-1/#timing-model. Its keyframes change no style.

const { defineInterface, isObject, toEnum } = require('../../../web/js/webidl.js');

/** @import { Node } from 'native:dom' */

/**
 * @typedef {object} Timing
 * @property {number} delay
 * @property {string} direction
 * @property {number | 'auto'} duration
 * @property {string} easing
 * @property {number} endDelay
 * @property {string} fill
 * @property {number} iterationStart
 * @property {number} iterations
 */

/**
 * What an effect needs of its animation.
 * @typedef {{ currentTime(): number | null, rate: number, update(seeked: boolean): void }} Player
 */
/** @typedef {{ target: Node | null, timing: Timing, player?: Player }} EffectState */

/** @type {Timing} */
const DEFAULTS = {
  delay: 0,
  direction: 'normal',
  duration: 'auto',
  easing: 'linear',
  endDelay: 0,
  fill: 'auto',
  iterationStart: 0,
  iterations: 1,
};

/** @type {(value: any, name: string, isValid: (number: number) => boolean) => number} */
function toNumber(value, name, isValid) {
  if (isValid(+value)) return +value;
  throw new TypeError(`The value '${value}' is not a valid ${name}.`);
}

/** @type {(options: any, base: Timing) => Timing} */
function toTiming(options, base) {
  const given = isObject(options) ? /** @type {any} */ (options) : { duration: options };
  const value = (/** @type {keyof Timing} */ name) => given[name] ?? base[name];
  return {
    delay: toNumber(value('delay'), 'delay', Number.isFinite),
    direction: toEnum(value('direction'), ['normal', 'reverse', 'alternate', 'alternate-reverse'], 'PlaybackDirection'),
    duration: value('duration') === 'auto' ? 'auto' : toNumber(value('duration'), 'duration', (number) => number >= 0),
    easing: `${value('easing')}`,
    endDelay: toNumber(value('endDelay'), 'endDelay', Number.isFinite),
    fill: toEnum(value('fill'), ['none', 'forwards', 'backwards', 'both', 'auto'], 'FillMode'),
    iterationStart: toNumber(value('iterationStart'), 'iterationStart', (number) => number >= 0 && number < Infinity),
    iterations: toNumber(value('iterations'), 'iterations', (number) => number >= 0),
  };
}

/** @param {Timing} timing */
const activeDuration = ({ duration, iterations }) => (duration === 'auto' ? 0 : duration * iterations || 0);

/** @param {Timing} timing */
const endTime = (timing) => Math.max(0, timing.delay + activeDuration(timing) + timing.endDelay);

/** @param {Timing} timing */
const fillsForwards = ({ fill }) => fill === 'forwards' || fill === 'both';

/**
 * The iteration at a time, and how far it is.
 * @type {(timing: Timing, time: number | null) => (number | null)[]}
 */
function positionAt(timing, time) {
  const { delay, direction, duration, fill, iterationStart, iterations } = timing;
  const isAfter = time !== null && time >= delay + activeDuration(timing);
  const shown =
    time !== null && (isAfter ? fillsForwards(timing) : time >= delay || fill === 'backwards' || fill === 'both');
  if (!shown) return [null, null];
  const overall = iterationStart + (isAfter ? iterations : Math.max(0, time - delay) / Number(duration) || 0);
  const iteration = isAfter && iterations > 0 ? Math.ceil(overall) - 1 : Math.floor(overall);
  const reversed = direction.endsWith('reverse') !== (direction.startsWith('alternate') && iteration % 2 === 1);
  const progress = reversed ? 1 - (overall - iteration) : overall - iteration;
  return [iteration, require('./easing.js').ease(timing.easing, progress, reversed ? isAfter : time < delay)];
}

/** @type {(effect: KeyframeEffect) => EffectState} */
let effectState;

class KeyframeEffect {
  /** @type {EffectState} */
  #state;

  static {
    effectState = (effect) => effect.#state;
  }

  /**
   * @param {Node | null} target
   * @param {unknown} _keyframes
   * @param {unknown} [options]
   */
  constructor(target, _keyframes, options = undefined) {
    this.#state = { target, timing: toTiming(options, DEFAULTS) };
  }

  get target() {
    return this.#state.target;
  }

  getTiming() {
    return { ...this.#state.timing };
  }

  /** @param {object} [options] */
  updateTiming(options = {}) {
    this.#state.timing = toTiming(options, this.#state.timing);
    this.#state.player?.update(false);
  }

  getComputedTiming() {
    const { timing, player } = this.#state;
    const localTime = player?.currentTime() ?? null;
    const [currentIteration, progress] = positionAt(timing, localTime);
    const [duration, fill] = [Number(timing.duration) || 0, timing.fill === 'auto' ? 'none' : timing.fill];
    return {
      ...timing,
      duration,
      fill,
      activeDuration: activeDuration(timing),
      currentIteration,
      endTime: endTime(timing),
      localTime,
      progress,
    };
  }
}
defineInterface(KeyframeEffect);

module.exports = { KeyframeEffect, effectState, endTime, fillsForwards };
