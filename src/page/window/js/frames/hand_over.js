'use strict';

// A navigation, and a frame's history, on their way to another renderer and on their arrival.

const { deserialize, serialize } = require('native:clone');
const { pack } = require('native:ports');
const { renderer, report } = require('native:sites');
const { OWN_SITE, originNamed } = require('./origins.js');
const { sendWaitingMessages } = require('./remote_window.js');
const { giveUp } = require('./replica.js');

/** @import { Frame } from 'native:iframes' */
/** @import { Entry, Source } from '../session_history.js' */
/** @import { Initiator, Request } from './navigation.js' */

/** @type {WeakMap<Entry | Source, number>} Both keep their ids from renderer to renderer. */
const ids = new WeakMap();
let lastId = renderer?.firstId ?? 0;

/** @param {Entry | Source} it */
function idOf(it) {
  if (!ids.has(it)) ids.set(it, ++lastId);
  return /** @type {number} */ (ids.get(it));
}

/** @type {(initiator: Initiator) => object} */
const exportInitiator = ({ origin, site = OWN_SITE, ...rest }) => ({ ...rest, site, origin: origin.text });

/** @type {(initiator: any) => Initiator} */
const importInitiator = (initiator) => ({ ...initiator, origin: originNamed(initiator.origin) });

/** @type {(request: Request) => object} */
function exportRequest({ initiator, entry, ...rest }) {
  return { ...rest, initiator: exportInitiator(initiator), entry: entry && idOf(entry) };
}

/** @type {(frame: Frame, request: any) => Request} */
function importRequest(frame, { initiator, entry, ...rest }) {
  const isIt = (/** @type {Entry} */ it) => ids.get(it) === entry;
  return { ...rest, initiator: importInitiator(initiator), entry: entry && frame.history.entries.find(isIt) };
}

/**
 * Sends only the current entry, since no other can have changed.
 * @param {Frame} frame
 */
function publishHistory({ id: frame, history: { entries, current } }) {
  const { url, state, isPosted, source } = current;
  const initiator = source.initiator && exportInitiator(source.initiator);
  const entry = { id: idOf(current), url, isPosted, source: { ...source, id: idOf(source), initiator } };
  const visit = { frame, url, entries: entries.map(idOf), current: entry.id };
  report({ Visited: visit }, [pack(state === undefined ? entry : { ...entry, state: deserialize(state) })]);
}

/** @type {(frame: Frame, published: any[], currentId: number) => void} */
function restoreHistory(frame, published, currentId) {
  /** @type {Map<number, Source>} */
  const sources = new Map();
  const entries = published.map(({ id, url, isPosted, state, source: { id: sourceId, initiator, ...rest } }) => {
    const source = sources.get(sourceId) ?? { ...rest, initiator: initiator && importInitiator(initiator) };
    source.chromiumKeeps ??= rest.chromiumKeeps;
    const entry = { url, isPosted, source, state: serialize(state) };
    sources.set(sourceId, source);
    ids.set(source, sourceId).set(entry, id);
    return entry;
  });
  frame.history.restore(entries, entries.find((entry) => ids.get(entry) === currentId) ?? entries[0]);
}

/**
 * Gives a frame whose document has been unloaded to the renderer for `site`, which goes on with the navigation.
 * @type {(frame: Frame, site: string, request: Request, rest: { content?: object, origin?: string }) => void}
 */
function handOver(frame, site, request, { content, origin = 'null' }) {
  const details = { request: exportRequest(request), content, size: frame.size() };
  sendWaitingMessages();
  frame.history.onChange?.();
  giveUp(frame, { url: request.url, origin });
  report({ HandOver: { frame: frame.id, purpose: content ? 'Commit' : 'Navigate', site } }, [pack(details)]);
}

/**
 * Asks the frame's own renderer to navigate it.
 * @type {(frame: Frame, request: Request) => void}
 */
function navigateRemote(frame, request) {
  frame.remote?.tell('Navigate', { request: exportRequest(request), size: frame.element && frame.size() });
}

module.exports = { handOver, importRequest, navigateRemote, publishHistory, restoreHistory };
