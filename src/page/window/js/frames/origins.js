'use strict';

// Origins, sites and sandboxes. Two windows have the same origin if they have the same `Origin` object.

const { origin: pageOrigin, originOf, partition } = require('native:page');

/** @typedef {{ text: string, partition: string }} Origin */
/** @typedef {{ allowsScripts: boolean, allowsForms: boolean, keepsOrigin: boolean }} Sandbox */

/** @type {Origin} */
const PAGE_ORIGIN = { text: pageOrigin, partition };

/** @type {Sandbox} */
const NO_SANDBOX = { allowsScripts: true, allowsForms: true, keepsOrigin: true };

const known = new Map([[pageOrigin, PAGE_ORIGIN]]);
let opaqueCount = 0;

/** @returns {Origin} */
const newOpaqueOrigin = () => ({ text: 'null', partition: `opaque ${++opaqueCount}` });

/**
 * The origin of a document from `url`. One that no server sent has that of its `creator`, unless it is `data:`.
 * @type {(url: string, creator: Origin, sandbox: Sandbox) => Origin}
 */
function originFor(url, creator, sandbox) {
  if (!sandbox.keepsOrigin || url.startsWith('data:')) return newOpaqueOrigin();
  const text = originOf(url) ?? 'null';
  if (text === 'null') return creator;
  const origin = known.get(text) ?? { text, partition: text };
  known.set(text, origin);
  return origin;
}

/**
 * Whether Chromium would give a document from `url` to the page's renderer. Ports do not matter to that.
 * @param {string} url
 */
function isOnPagesSite(url) {
  const withoutPort = (/** @type {string} */ origin) => origin.replace(/:\d+$/, '');
  const origin = originOf(url) ?? 'null';
  return origin === 'null' ? /^(?:about|blob|data):/.test(url) : withoutPort(origin) === withoutPort(pageOrigin);
}

/**
 * What is left to a frame with this `sandbox` attribute, inside a document that has the `outer` one.
 * @type {(attribute: string | null, outer: Sandbox) => Sandbox}
 */
function sandboxFor(attribute, outer) {
  if (attribute === null) return outer;
  const tokens = attribute.toLowerCase().split(/[\t\n\f\r ]+/);
  return {
    allowsScripts: outer.allowsScripts && tokens.includes('allow-scripts'),
    allowsForms: outer.allowsForms && tokens.includes('allow-forms'),
    keepsOrigin: outer.keepsOrigin && tokens.includes('allow-same-origin'),
  };
}

module.exports = { NO_SANDBOX, PAGE_ORIGIN, isOnPagesSite, newOpaqueOrigin, originFor, sandboxFor };
