'use strict';

// Plays one animation, as in https://drafts.csswg.org/web-animations-1/#animations. Frames move it along.

const { stateOf } = require('native:dom');
const { checkpoint, markHandled, queueMicrotask } = require('native:engine');
const { timestamp } = require('native:host');
const { taskNumber } = require('native:page');
const { fire } = require('../../../web/js/dispatch.js');
const { frameTime } = require('../../js/frames.js');
const { inNextFrame, markDirty } = require('./rendering.js');
const { domError } = require('../../../web/js/webidl.js');
const { endTime, fillsForwards } = require('./keyframe_effect.js');
const { AnimationPlaybackEvent } = require('./other_events.js');

/** @import { EffectState } from './keyframe_effect.js' */

/**
 * The players that are under way, or paused.
 * @type {Set<Player>}
 */
const active = new Set();

/**
 * What the next frame fires.
 * @type {(() => void)[]}
 */
const events = [];

const clock = { task: -1, time: 0 };

/** The timeline stands still during a task. */
function timelineTime() {
  if (clock.task !== taskNumber())
    Object.assign(clock, { task: taskNumber(), time: Math.max(clock.time, frameTime() ?? timestamp()) });
  return clock.time;
}

/** @param {number} time */
function tick(time) {
  Object.assign(clock, { task: taskNumber(), time: Math.max(clock.time, time) });
  for (const player of [...active]) player.update(false);
  checkpoint();
  for (const send of events.splice(0)) send();
}

/** An animation starts, or pauses, once the frame that shows it has been made. */
function commit() {
  for (const player of [...active]) player.commit();
  checkpoint();
}

/** A promise that knows whether it has been fulfilled. */
class Milestone {
  resolvers = Promise.withResolvers();
  reached = false;

  /** @param {object} animation */
  reach(animation) {
    this.reached = true;
    this.resolvers.resolve(animation);
    return this;
  }

  abort() {
    markHandled(this.resolvers.promise);
    this.resolvers.reject(domError('AbortError', 'The user aborted a request.'));
  }
}

class Player {
  /** @type {number | null} */
  start = null;
  /** @type {number | null} The current time, while it does not follow the timeline. */
  hold = null;
  /** @type {'play' | 'pause' | null} */
  pending = null;
  rate = 1;
  finished = new Milestone();

  /**
   * @param {object} animation
   * @param {EffectState | undefined} effect
   */
  constructor(animation, effect) {
    this.animation = animation;
    this.effect = effect;
    this.ready = new Milestone().reach(animation);
    if (effect) effect.player = this;
  }

  end() {
    return this.effect ? endTime(this.effect.timing) : 0;
  }

  /** The time at which the animation finishes, going the way it does. */
  limit() {
    return this.rate > 0 ? this.end() : 0;
  }

  /** @param {number | null} time */
  isPastLimit(time) {
    return time !== null && this.rate !== 0 && (time - this.limit()) * this.rate >= 0;
  }

  elapsed() {
    return this.start === null ? null : (timelineTime() - this.start) * this.rate;
  }

  currentTime() {
    const elapsed = this.elapsed();
    return this.hold ?? (this.isPastLimit(elapsed) ? this.limit() : elapsed);
  }

  playState() {
    const time = this.currentTime();
    if (time === null && this.pending === null) return 'idle';
    if (this.pending === 'pause' || (this.start === null && this.pending === null)) return 'paused';
    return this.isPastLimit(time) ? 'finished' : 'running';
  }

  /** @param {number} time */
  seek(time) {
    if (this.start === null || this.rate === 0 || this.pending === 'pause') this.hold = time;
    else this.follow(time);
    this.update(true);
  }

  /**
   * Follows the timeline from `time` on.
   * @param {number} time
   */
  follow(time) {
    this.start = timelineTime() - (this.rate === 0 ? 0 : time / this.rate);
    this.hold = this.rate === 0 ? time : null;
  }

  /** Where a fresh start begins. */
  beginning() {
    if (this.rate >= 0) return 0;
    if (this.end() === Infinity) throw domError('InvalidStateError', 'An endless animation cannot play backwards.');
    return this.end();
  }

  /**
   * @param {'play' | 'pause'} task
   * @param {number} time
   */
  begin(task, time) {
    if (this.pending === null) this.ready = new Milestone();
    Object.assign(this, { pending: task, hold: time, start: null });
    inNextFrame('commit', commit);
    this.update(false);
  }

  play() {
    const time = this.currentTime();
    const rewinds = time === null || this.isPastLimit(time) || time < 0 || time > this.end();
    if (rewinds || this.playState() === 'paused') this.begin('play', rewinds ? this.beginning() : time);
  }

  pause() {
    if (this.playState() !== 'paused') this.begin('pause', this.currentTime() ?? this.beginning());
  }

  commit() {
    if (this.pending === null) return;
    if (this.pending === 'play') this.follow(this.hold ?? 0);
    this.pending = null;
    this.ready.reach(this.animation);
    this.update(false);
  }

  finish() {
    if (this.rate === 0 || this.limit() === Infinity)
      throw domError('InvalidStateError', 'The animation has no end to go to.');
    this.follow(this.limit());
    this.hold = this.limit();
    this.pending = null;
    this.ready.reach(this.animation);
    this.announceFinish();
    this.update(false);
  }

  cancel() {
    if (this.playState() === 'idle') return;
    if (this.pending !== null) this.ready.abort();
    this.finished.abort();
    this.ready = new Milestone().reach(this.animation);
    Object.assign(this, { pending: null, hold: null, start: null, finished: new Milestone() });
    this.queueEvent('cancel');
    this.update(false);
  }

  /**
   * https://drafts.csswg.org/web-animations-1/#update-an-animations-finished-state
   * @param {boolean} seeked
   */
  update(seeked) {
    const elapsed = this.elapsed();
    if (this.isPastLimit(elapsed)) this.hold = seeked ? elapsed : (this.hold ?? this.limit());
    const state = this.playState();
    if (state === 'finished' && this.pending === null && !this.finished.reached)
      queueMicrotask(() => this.announceFinish());
    if (state !== 'finished' && this.finished.reached) this.finished = new Milestone();
    this.enlist(state);
    markDirty();
    // An endless animation has nothing more to tell, so it does not keep the page alive.
    if (state === 'running' && this.rate !== 0 && this.limit() !== Infinity) inNextFrame('animations', tick);
  }

  /** @param {string} state */
  enlist(state) {
    if (state === 'idle' || (state === 'finished' && this.pending === null)) active.delete(this);
    else active.add(this);
    if (!this.effect?.target) return;
    const own = (stateOf(this.effect.target).players ??= new Set());
    if (state === 'idle' || (state === 'finished' && !fillsForwards(this.effect.timing))) own.delete(this);
    else own.add(this);
  }

  announceFinish() {
    if (this.playState() !== 'finished' || this.finished.reached) return;
    this.finished.reach(this.animation);
    this.queueEvent('finish');
  }

  /** @param {string} type */
  queueEvent(type) {
    const event = new AnimationPlaybackEvent(type, { currentTime: this.currentTime(), timelineTime: timelineTime() });
    events.push(() => fire(this.animation, event));
    inNextFrame('animations', tick);
  }
}

module.exports = { Player, timelineTime };
