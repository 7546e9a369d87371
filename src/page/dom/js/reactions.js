'use strict';

// What some elements do when they join a document or an attribute changes. `REACTIVE` in `tags.js` lists them.

const { noteUnsupported } = require('native:engine');
const { documentOf, getAttribute, isConnected, stateOf, tagOf } = require('native:dom');
const { baseUrl, setBaseUrl } = require('native:net');
const { fail, queueTask, warn } = require('native:page');
const { delayLoad, delayScripts } = require('./loader/loading.js');
const { resolveUrl } = require('./resolve_url.js');
const { page } = require('./state.js');
const { fireSimple } = require('./event_tree.js');
const { atHome } = require('./home.js');
const { matches, query } = require('./selectors.js');

/** @import { Node } from 'native:dom' */

const scripts = () => require('./loader/scripts.js');
const controls = () => require('./controls.js');

/**
 * Fetches an image or a style sheet for the sake of its `load` or `error` event.
 * @type {(element: Node, address: string | null, blocksScripts?: boolean) => void}
 */
function loadFor(element, address, blocksScripts = false) {
  const state = stateOf(element);
  const request = (state.request = address === null ? undefined : {});
  if (address === null || documentOf(element) !== page.document) return;
  const [releaseLoad, releaseScripts] = [delayLoad(), blocksScripts ? delayScripts() : undefined];
  /** @param {import('native:net').Reply} [reply] */
  function finish(reply) {
    queueTask(() => {
      if (state.request === request) {
        state.request = undefined;
        state.loaded = reply && (tagOf(element).html !== 'img' || require('./images.js').sizeOfImage(reply));
        fireSimple(element, state.loaded ? 'load' : 'error');
      }
      releaseLoad();
    });
    releaseScripts?.();
  }
  const url = address === '' ? undefined : resolveUrl(address);
  if (url === undefined) queueTask(() => finish());
  else require('../../net/js/resources.js').fetchResource(url, finish);
}

/** @param {Node} link */
function loadStyleSheet(link) {
  const wanted = isConnected(link) && matches(link, '[rel~=stylesheet i], [rel~=preload i], [rel~=modulepreload i]');
  const blocksScripts = stateOf(link).parsing && matches(link, '[rel=stylesheet i]:not([media=print i])');
  stateOf(link).parsing = false;
  loadFor(link, (wanted && getAttribute(link, 'href')) || null, blocksScripts);
}

/**
 * The parser does not stop for such a script, so it could not run in its turn.
 * @param {Node} script
 */
function refuseSvgScript(script) {
  if (stateOf(script).started || documentOf(script) !== page.document) return;
  stateOf(script).started = true;
  fail(noteUnsupported('renderloop does not support a script inside <svg>, so one was not run.'));
}

/** @param {Node} base */
function rebase(base) {
  if (documentOf(base) !== page.document || query(documentOf(base), 'base[href]') !== base) return;
  setBaseUrl(
    (stateOf(documentOf(base)).fallbackBase ??= page.url.startsWith('about:') ? baseUrl() : undefined) ?? page.url,
  );
  setBaseUrl(resolveUrl(getAttribute(base, 'href') ?? '') ?? baseUrl());
}

/**
 * For an element that the parser made with its attributes.
 * @param {Node} element
 */
function created(element) {
  for (const name of ['src', 'open']) {
    const value = getAttribute(element, name);
    if (value !== null) attributeChanged(element, name, value, null);
  }
}

/** @param {Node} element */
function connected(element) {
  switch (tagOf(element).html) {
    case 'script':
      return scripts().prepareInserted(element);
    case 'link':
      return loadStyleSheet(element);
    case 'base':
      return rebase(element);
    case 'meta':
      return refuseRefresh(element);
    case 'frame':
    case 'iframe':
      return require('./iframe.js').connected(element);
    case 'embed':
    case 'object':
      return require('./iframe.js').refuseOtherContainer(element);
    case 'input':
      return controls().settleRadioGroup(element);
    case '':
      return refuseSvgScript(element);
  }
}

const connectedAtHome = atHome('./reactions.js', connected);

/**
 * Of several checked radio buttons that arrive together, the last stays checked.
 * @param {Node[]} elements
 */
function allConnected(elements) {
  elements
    .filter((element) => tagOf(element).html === 'input')
    .reverse()
    .forEach(connected);
  for (const element of elements) {
    if (tagOf(element).html === 'style') queueTask(() => fireSimple(element, 'load'));
    else connectedAtHome(element);
  }
}

/** @param {Node} element */
function childrenAdded(element) {
  if (tagOf(element).html === 'script') scripts().prepareInserted(element);
}

/** @type {(element: Node, name: string, value: string | null, old: string | null) => void} */
function attributeChanged(element, name, value, old) {
  switch (`${tagOf(element).html} ${name}`) {
    case 'script src':
      return scripts().prepareInserted(element);
    case 'img src':
      return loadFor(element, value);
    case 'frame src':
    case 'iframe src':
    case 'iframe srcdoc':
      return require('./iframe.js').sourceChanged(element, name);
    case 'iframe name':
      return require('./iframe.js').nameChanged(element, value ?? '');
    case 'link href':
    case 'link rel':
      return loadStyleSheet(element);
    case 'base href':
      return rebase(element);
    case 'input checked':
    case 'input form':
    case 'input name':
    case 'input type':
      return controls().settleRadioGroup(element);
    case 'details open':
      if ((value === null) !== (old === null)) require('./toggle.js').queueToggle(element, old === null);
  }
}

/** @param {Node} meta */
function refuseRefresh(meta) {
  if (getAttribute(meta, 'http-equiv')?.toLowerCase() !== 'refresh' || documentOf(meta) !== page.document) return;
  warn(noteUnsupported('renderloop does not support <meta http-equiv="refresh">'));
}

module.exports = {
  allConnected,
  attributeChanged: atHome('./reactions.js', attributeChanged),
  childrenAdded: atHome('./reactions.js', childrenAdded),
  connected: connectedAtHome,
  created: atHome('./reactions.js', created),
};
