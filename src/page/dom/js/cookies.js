'use strict';

// `document.cookie`. All frames are on one host, and share them. The cookies last for one run, and are not sent with requests.

const { acrossRealms } = require('native:engine');
const { now, timeOrigin } = require('native:host');
const { origin } = require('native:page');
const { domError } = require('../../../web/js/webidl.js');

/** @type {Map<string, { pair: string, expires: number, isDeleted: boolean }>} */
const jar = acrossRealms('cookies', new Map());

const wallClock = () => timeOrigin() + now();

function requireOrigin() {
  if (origin === 'null') throw domError('SecurityError', 'A document whose origin is opaque has no cookies.');
}

function read() {
  requireOrigin();
  const time = wallClock();
  return [...jar.values()]
    .filter(({ expires }) => expires > time)
    .map(({ pair }) => pair)
    .join('; ');
}

/** @param {string} text */
function write(text) {
  requireOrigin();
  const pair = text
    .split(';')[0]
    .trim()
    .replace(/\s*=\s*/, '=');
  const [maxAge, date] = [/;\s*max-age=(-?\d+)/i.exec(text)?.[1], /;\s*expires=([^;]+)/i.exec(text)?.[1]];
  const expires = maxAge ? wallClock() + 1000 * Number(maxAge) : Date.parse(date ?? '');
  const isDeleted = maxAge ? Number(maxAge) <= 0 : date !== undefined && expires <= timeOrigin();
  const cookie = { pair, expires: Number.isNaN(expires) ? Infinity : expires, isDeleted };
  jar.set(pair.slice(0, pair.indexOf('=') + 1), cookie);
}

/** Those that have expired since they were set count too, since the moment of a page's end means nothing. */
function finalState() {
  const pairs = [...jar.values()].filter(({ isDeleted }) => !isDeleted).map(({ pair }) => pair);
  return { cookies: pairs.sort().join('\n') };
}

module.exports = { finalState, read, write };
