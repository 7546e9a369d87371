'use strict';

// Finds the observers of a change and delivers their records, as in https://dom.spec.whatwg.org/#mutation-observers.
//
// An observer keeps no list of its nodes, so it keeps none alive. A registration notes the observer's `epoch` instead,
// and lapses when that moves on.

const { nearestWatched, peekState, stateOf, watch, watchedAbove } = require('native:dom');
const { acrossRealms, invoke, queueHostMicrotask } = require('native:engine');

/** @import { Node } from 'native:dom' */
/** @import { Change } from './mutation_record.js' */

/**
 * @typedef {object} Observer
 * @property {object} self The script's `MutationObserver`.
 * @property {Function} callback
 * @property {(change: Change) => object} makeRecord In the observer's own realm.
 * @property {number} order Observers are told in the order of their creation.
 * @property {object[]} records
 * @property {number} epoch Counts the calls of `disconnect`.
 * @property {number} deliveries
 * @property {boolean} pending
 * @property {WeakMap<Node, Options>} options What it last asked for on each node.
 * @property {Change | undefined} lastChange Tells whether a change has been recorded already.
 */

/**
 * @typedef {Record<'childList' | 'attributes' | 'characterData' | 'subtree', boolean>
 *   & { oldValue: Record<string, boolean>, filter: string[] | undefined, replaced: boolean }} Options
 */

/**
 * A transient registration has `until`, the delivery that ends it.
 * @typedef {{ observer: Observer, options: Options, epoch: number, until: number }} Registration
 */

/** @type {Observer[]} */
let pending = [];

let created = 0;
const nextOrder = () => created++;

/** @param {Registration} registration */
function isLive({ observer, options, epoch, until }) {
  return epoch === observer.epoch && observer.deliveries < until && !options.replaced;
}

/** @type {(node: Node, registration: Registration) => void} */
function add(node, registration) {
  const state = stateOf(node);
  // Lapsed ones are dropped whenever the list has doubled.
  if ((state.registrations ??= []).push(registration) > (state.pruneAt ?? 1)) {
    state.registrations = state.registrations.filter(isLive);
    state.pruneAt = 2 * state.registrations.length;
  }
  watch(node);
}

/** @type {(node: Node, observer: Observer, options: Options) => void} */
function register(node, observer, options) {
  const earlier = observer.options.get(node);
  if (earlier) earlier.replaced = true;
  observer.options.set(node, options);
  add(node, { observer, options, epoch: observer.epoch, until: Infinity });
}

/**
 * Those who watched a removed node from above go on watching it until their next delivery.
 * @type {(node: Node, parent: Node) => void}
 */
function followRemoved(node, parent) {
  if (nearestWatched(parent) === null) return;
  /** @type {Registration[] | undefined} */
  const own = peekState(node)?.registrations;
  const following = own && new Set(own.filter(isLive).map(({ options }) => options));
  for (let above = nearestWatched(parent); above !== null; above = watchedAbove(above)) {
    for (const registration of /** @type {Registration[]} */ (stateOf(above).registrations)) {
      const { observer, options, epoch } = registration;
      if (!options.subtree || !isLive(registration)) continue;
      if (!following?.has(options)) add(node, { observer, options, epoch, until: observer.deliveries + 1 });
      activate(observer);
    }
  }
}

/** @param {Observer} observer */
function activate(observer) {
  if (observer.pending) return;
  observer.pending = true;
  if (pending.push(observer) === 1) queueHostMicrotask('MutationObserver', deliver);
}

function deliver() {
  const observers = pending.sort((a, b) => a.order - b.order);
  pending = [];
  for (const observer of observers) observer.pending = false;
  for (const observer of observers) {
    const records = takeRecords(observer);
    observer.deliveries++;
    if (records.length > 0) invoke(observer.callback, observer.self, records, observer.self);
  }
}

/** @param {Observer} observer */
function takeRecords(observer) {
  const { records } = observer;
  observer.records = [];
  observer.lastChange = undefined;
  return records;
}

/**
 * Gives each interested observer one record, with the old value if any of its registrations asks for it.
 * @param {Change} change
 */
function record(change) {
  const { type, target } = change;
  for (let node = nearestWatched(target); node !== null; node = watchedAbove(node)) {
    /** @type {Registration[]} */
    const registrations = stateOf(node).registrations;
    for (let index = 0; index < registrations.length; index++) {
      const { observer, options } = registrations[index];
      if (!options[type] || (node !== target && !options.subtree) || !isLive(registrations[index])) continue;
      if (type === 'attributes' && options.filter && (change.namespace || !options.filter.includes(change.name ?? '')))
        continue;
      const withOldValue = options.oldValue[type];
      if (observer.lastChange === change) {
        if (!withOldValue) continue;
        observer.records.pop();
      }
      observer.lastChange = change;
      observer.records.push(observer.makeRecord(withOldValue ? { ...change, shown: change.old } : change));
      if (!observer.pending) activate(observer);
    }
  }
}

/** @type {(target: Node, added: Node[], removed: Node[], previous: Node | null, next: Node | null) => void} */
function childrenChanged(target, added, removed, previous, next) {
  record({ type: 'childList', target, added, removed, previous, next });
}

/** @type {(target: Node, name: string, namespace: string | null, old: string | null) => void} */
function attributeChanged(target, name, namespace, old) {
  record({ type: 'attributes', target, name, namespace, old });
}

/** @type {(target: Node, old: string) => void} */
function dataChanged(target, old) {
  record({ type: 'characterData', target, old });
}

// Any realm may change any document, so the first to load this serves them all.
module.exports = acrossRealms('mutation observers', {
  nextOrder,
  attributeChanged,
  childrenChanged,
  dataChanged,
  followRemoved,
  register,
  takeRecords,
});
