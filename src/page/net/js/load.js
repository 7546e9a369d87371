'use strict';

// How a page or a worker gets the text of a script.

const { request, requestNow } = require('native:net');
const { decode } = require('native:text');
const { domError } = require('../../../web/js/webidl.js');

/** @typedef {{ url: string, name: string, status: number, ok: boolean, contentType: string, text: string }} Resource */

/**
 * @param {string} url
 * @param {import('native:net').Reply} reply
 * @returns {Resource}
 */
function toResource(url, { name, status, contentType, body }) {
  return { url, name, status, ok: status >= 200 && status <= 299, contentType, text: decode(body) };
}

/**
 * Calls `done` in a later task, with the reason for a network error or else the resource. A 404 is a resource too.
 * @param {string} url absolute
 * @param {(error: string | null, resource?: Resource) => void} done
 */
function loadResource(url, done) {
  request(url, 'GET', null, (answer) => {
    if (typeof answer === 'string') done(answer);
    else done(null, toResource(url, answer));
  });
}

/**
 * Loads a resource while the loop stands still. A network error is thrown.
 * @param {string} url absolute
 */
function loadResourceNow(url) {
  const answer = requestNow(url, 'GET', null);
  if (typeof answer !== 'string') return toResource(url, answer);
  throw domError('NetworkError', `Failed to load '${url}'.`);
}

module.exports = { loadResource, loadResourceNow };
