'use strict';

// Origins, sites and sandboxes. Two windows have the same origin if they have the same `Origin` object.

const { origin: pageOrigin, originOf, partition } = require('native:page');
const { renderer, siteOf } = require('native:sites');

/** @typedef {{ text: string, partition: string }} Origin */
/** @typedef {Record<keyof typeof SANDBOX_TOKENS | 'isSet', boolean>} Sandbox */

/** What each token of a `sandbox` attribute gives back. */
const SANDBOX_TOKENS = {
  allowsScripts: 'allow-scripts',
  allowsForms: 'allow-forms',
  allowsDialogs: 'allow-modals',
  allowsPopups: 'allow-popups',
  freesPopups: 'allow-popups-to-escape-sandbox',
  keepsOrigin: 'allow-same-origin',
  navigatesTop: 'allow-top-navigation',
  navigatesTopForUser: 'allow-top-navigation-by-user-activation',
};

/** @type {(isSet: boolean, allows: (flag: keyof Sandbox, token: string) => boolean) => Sandbox} */
function newSandbox(isSet, allows) {
  const flags = Object.entries(SANDBOX_TOKENS).map(([flag, token]) => [flag, allows(/** @type {any} */ (flag), token)]);
  return { ...Object.fromEntries(flags), isSet };
}

/** @type {Origin} */
const PAGE_ORIGIN = { text: pageOrigin, partition };

/** The site whose documents this renderer shows. */
const OWN_SITE = renderer?.site ?? siteOf(pageOrigin);

const NO_SANDBOX = newSandbox(false, () => true);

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
  return text === 'null' ? creator : originNamed(text);
}

/**
 * An opaque origin that has been to another renderer comes back as a new one.
 * @param {string} text
 */
function originNamed(text) {
  if (text === 'null') return newOpaqueOrigin();
  const origin = known.get(text) ?? { text, partition: text };
  known.set(text, origin);
  return origin;
}

/**
 * Unlike `===`, this also compares the origins of remote windows.
 * @type {(a: Origin, b: Origin) => boolean}
 */
const isSameOrigin = (a, b) => a === b || (a.text === b.text && a.text !== 'null');

/**
 * Whether a document from `url` needs a renderer that this run cannot start.
 * @param {string} url
 */
function isOutOfReach(url) {
  return renderer === undefined && (siteOf(url) ?? OWN_SITE) !== OWN_SITE;
}

/**
 * What keeps a window's storage, locks and broadcasts apart from others'. As in Chromium, an origin has another set inside
 * each other site.
 * @type {(origin: Origin, ancestors: Origin[]) => string}
 */
function partitionFor(origin, ancestors) {
  const sites = renderer && origin.text !== 'null' ? ancestors.map(({ text }) => siteOf(text) ?? OWN_SITE) : [];
  return sites.every((site) => site === OWN_SITE) ? origin.partition : `${origin.text} in ${sites.at(-1)}`;
}

/**
 * What is left to a frame with this `sandbox` attribute, inside a document that has the `outer` one.
 * @type {(attribute: string | null, outer: Sandbox) => Sandbox}
 */
function sandboxFor(attribute, outer) {
  if (attribute === null) return outer;
  const tokens = attribute.toLowerCase().split(/[\t\n\f\r ]+/);
  return newSandbox(true, (flag, token) => outer[flag] && tokens.includes(token));
}

module.exports = {
  NO_SANDBOX,
  OWN_SITE,
  PAGE_ORIGIN,
  isOutOfReach,
  isSameOrigin,
  newOpaqueOrigin,
  originFor,
  originNamed,
  partitionFor,
  sandboxFor,
};
