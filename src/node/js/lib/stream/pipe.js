'use strict';
// `pipe` and `unpipe`, and the same for old-style streams, which only emit `data` and `end`.

const { nextTick } = require('native:node');
const { Subscriptions } = require('../events-helpers.js');
const { isNode10 } = require('./base.js');

/**
 * Standard output outlives whatever is piped into it.
 * @type {(destination: any, options?: { end?: boolean }) => boolean}
 */
const shouldEnd = (destination, options) => options?.end !== false && !destination._isStdio;

/** @type {(source: any, destination: any, options?: { end?: boolean }) => any} */
function pipe(source, destination, options) {
  const state = source._readableState;
  const full = (state.awaitDrainWriters ??= new Set());
  const subscriptions = new Subscriptions();
  let isPiped = true;
  let hearsDrain = false;

  const detach = () => void source.unpipe(destination);
  const onEnd = shouldEnd(destination, options) ? () => destination.end() : detach;

  function waitForDrain() {
    if (!isPiped) return;
    full.add(destination);
    source.pause();
    if (!hearsDrain) subscriptions.add(destination, 'drain', onDrain);
    hearsDrain = true;
  }

  function onDrain() {
    full.delete(destination);
    if (full.size > 0 || source.listenerCount('data') === 0) return;
    if (isNode10) state.flowAtOnce();
    else source.resume();
  }

  /** @param {unknown} chunk */
  function onData(chunk) {
    try {
      if (destination.write(chunk) === false) waitForDrain();
    } catch (error) {
      destination.destroy(error);
    }
  }

  /** @param {unknown} error */
  function onError(error) {
    detach();
    destination.removeListener('error', onError);
    // This listener must not make an error count as handled.
    if (destination.listenerCount('error') === 0) destination.emit('error', error);
  }

  /** @type {(from: unknown, notice?: { hasUnpiped: boolean }) => void} */
  function onUnpipe(from, notice) {
    if (from !== source || notice?.hasUnpiped !== false) return;
    notice.hasUnpiped = true;
    isPiped = false;
    subscriptions.clear();
    source.removeListener('end', onEnd);
    destination.removeListener('error', onError);
    if (full.has(destination) && (!isNode10 || destination._writableState?.needDrain)) onDrain();
  }

  state.pipes.push(destination);
  if (state.endEmitted) nextTick(onEnd);
  else source.once('end', onEnd);
  subscriptions.add(destination, 'unpipe', onUnpipe);
  subscriptions.add(source, 'data', onData);
  destination.prependListener('error', onError);
  subscriptions.add(destination, 'close', detach);
  subscriptions.add(destination, 'finish', detach);
  destination.emit('pipe', source);
  if (destination.writableNeedDrain === true) waitForDrain();
  else if (!state.flowing) source.resume();
  return destination;
}

/** @type {(source: any, only?: object) => void} */
function unpipe(source, only) {
  const { pipes } = source._readableState;
  const index = only ? pipes.indexOf(only) : 0;
  if (index < 0 || pipes.length === 0) return;
  const destinations = pipes.splice(index, only ? 1 : pipes.length);
  if (pipes.length === 0) {
    if (isNode10) source.readableFlowing = false;
    else source.pause();
  }
  for (const destination of destinations) destination.emit('unpipe', source, { hasUnpiped: false });
}

/** @type {(source: any, destination: any, options?: { end?: boolean }) => any} */
function pipeOldStyle(source, destination, options) {
  const subscriptions = new Subscriptions();
  const ends = shouldEnd(destination, options);
  /** @type {(method: string) => () => void} */
  const stopWith = (method) => () => {
    subscriptions.clear();
    if (ends) destination[method]?.();
  };
  subscriptions.add(source, 'data', (chunk) => {
    if (destination.writable && destination.write(chunk) === false) source.pause?.();
  });
  subscriptions.add(destination, 'drain', () => source.readable && source.resume?.());
  subscriptions.add(source, 'end', stopWith('end'));
  subscriptions.add(source, 'close', stopWith('destroy'));
  subscriptions.add(destination, 'close', () => subscriptions.clear());
  for (const stream of [source, destination]) {
    subscriptions.add(stream, 'error', (error) => {
      subscriptions.clear();
      if (stream.listenerCount('error') === 0) throw error;
    });
  }
  destination.emit('pipe', source);
  return destination;
}

/**
 * Feeds `readable` from an old-style stream.
 * @type {(readable: any, source: any) => void}
 */
function wrap(readable, source) {
  let isPaused = false;
  source.on('data', (/** @type {unknown} */ chunk) => {
    if (readable.push(chunk) || !source.pause) return;
    isPaused = true;
    source.pause();
  });
  source.on('end', () => readable.push(null));
  source.on('error', (/** @type {unknown} */ error) => readable._readableState.life.fail(error));
  source.on('close', () => readable.destroy());
  readable._read = () => {
    if (!isPaused) return;
    isPaused = false;
    source.resume?.();
  };
}

module.exports = { pipe, pipeOldStyle, unpipe, wrap };
