'use strict';

// Whether a request surely takes its turn in Chromium. `../connections.rs` has the rules for those that do.

const { origin } = require('native:page');

/** The request headers that change how Chromium's cache treats a request. */
const CACHE_HEADERS = /^(?:cache-control|pragma|range|if-.*)$/i;

/** What surely needs no preflight, which would take a time of its own. */
const SIMPLE_METHODS = ['GET', 'HEAD', 'POST'];
const SIMPLE_HEADER =
  /^(?:accept: [\w*/+, .-]{0,128}|content-type: (?:text\/plain|application\/x-www-form-urlencoded)(?:; ?charset=utf-8)?)$/i;

/** @param {string} url */
function isForeign(url) {
  return url.startsWith('http') && !url.startsWith(`${origin}/`);
}

/**
 * @param {{ method: string, url: string }} request
 * @param {string[][]} headers
 * @param {string} credentials as `fetch` names them
 * @returns {import('native:net').Manner}
 */
function mannerOf({ method, url }, headers, credentials) {
  if (headers.some(([name]) => CACHE_HEADERS.test(name))) return 'other';
  if (!isForeign(url)) return credentials === 'omit' ? 'anonymous' : 'plain';
  const isSimple = SIMPLE_METHODS.includes(method) && headers.every((header) => SIMPLE_HEADER.test(header.join(': ')));
  if (!isSimple) return 'other';
  return credentials === 'include' ? 'plain' : 'anonymous';
}

module.exports = { isForeign, mannerOf };
