'use strict';

// `document.cookie`. The cookies last for one run, and are not sent with requests.

const { now, timeOrigin } = require('native:host');

/** @type {Map<string, { pair: string, expires: number }>} */
const jar = new Map();

const wallClock = () => timeOrigin() + now();

function read() {
  const time = wallClock();
  return [...jar.values()]
    .filter(({ expires }) => expires > time)
    .map(({ pair }) => pair)
    .join('; ');
}

/** @param {string} text */
function write(text) {
  const pair = text
    .split(';')[0]
    .trim()
    .replace(/\s*=\s*/, '=');
  const [maxAge, date] = [/;\s*max-age=(-?\d+)/i.exec(text)?.[1], /;\s*expires=([^;]+)/i.exec(text)?.[1]];
  const expires = maxAge ? wallClock() + 1000 * Number(maxAge) : Date.parse(date ?? '');
  jar.set(pair.slice(0, pair.indexOf('=') + 1), { pair, expires: Number.isNaN(expires) ? Infinity : expires });
}

module.exports = { read, write };
