'use strict';

const { peekState } = require('native:dom');
const { EventTarget } = require('../../../web/js/event_target.js');
const { defineHandlers } = require('../../../web/js/handlers.js');
const { defineInterface, refuse } = require('../../../web/js/webidl.js');
const { KeyframeEffect, effectState } = require('./keyframe_effect.js');
const { Player, timelineTime } = require('./player.js');
const { select } = require('./selectors.js');

/** @import { Node } from 'native:dom' */

class DocumentTimeline {
  get currentTime() {
    return timelineTime();
  }
}
defineInterface(DocumentTimeline);

const timeline = new DocumentTimeline();

/** @type {(target: Node, keyframes: unknown, options: any) => Animation} */
let animate;

class Animation extends EventTarget {
  #effect;
  #player;
  #id = '';

  static {
    animate = (target, keyframes, options) => {
      const animation = new Animation(new KeyframeEffect(target, keyframes, options));
      animation.#id = `${options?.id ?? ''}`;
      animation.#player.play();
      return animation;
    };
  }

  /** @param {InstanceType<typeof KeyframeEffect> | null} [effect] */
  constructor(effect = null) {
    super();
    this.#effect = effect;
    this.#player = new Player(this, effect ? effectState(effect) : undefined);
  }

  /** @param {number} rate */
  #setRate(rate) {
    const time = this.#player.currentTime();
    this.#player.rate = +rate;
    if (time !== null) this.#player.seek(time);
  }

  get id() {
    return this.#id;
  }

  set id(id) {
    this.#id = `${id}`;
  }

  get effect() {
    return this.#effect;
  }

  get timeline() {
    return timeline;
  }

  get startTime() {
    return this.#player.start;
  }

  set startTime(start) {
    const player = this.#player;
    Object.assign(player, { hold: start === null ? player.currentTime() : null, start, pending: null });
    player.ready.reach(this);
    player.update(true);
  }

  get currentTime() {
    return this.#player.currentTime();
  }

  set currentTime(time) {
    this.#player.seek(Number(time));
  }

  get playbackRate() {
    return this.#player.rate;
  }

  set playbackRate(rate) {
    this.#setRate(rate);
  }

  get playState() {
    return this.#player.playState();
  }

  get pending() {
    return this.#player.pending !== null;
  }

  get ready() {
    return this.#player.ready.resolvers.promise;
  }

  get finished() {
    return this.#player.finished.resolvers.promise;
  }

  play() {
    this.#player.play();
  }

  pause() {
    this.#player.pause();
  }

  finish() {
    this.#player.finish();
  }

  cancel() {
    this.#player.cancel();
  }

  reverse() {
    this.#setRate(-this.#player.rate);
    this.#player.play();
  }

  /** @param {number} rate */
  updatePlaybackRate(rate) {
    this.#setRate(rate);
  }
}
defineHandlers(Animation.prototype, ['cancel', 'finish', 'remove']);
refuse(Animation, ['commitStyles', 'persist']);
defineInterface(Animation);

/** @type {(root: Node, subtree: boolean) => object[]} */
function animationsOf(root, subtree) {
  const players = [root, ...(subtree ? select(root, '*') : [])].flatMap((node) => [
    ...(peekState(node)?.players ?? []),
  ]);
  return players.map((player) => player.animation);
}

module.exports = { Animation, DocumentTimeline, animate, animationsOf, timeline };
