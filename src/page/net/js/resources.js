'use strict';

// Fetches what a page refers to: scripts, modules, style sheets and images.

const { request, requestPreloaded } = require('native:net');
const { warn } = require('native:page');

/** @import { Answer, Reply } from 'native:net' */

const JAVASCRIPT =
  /^(?:(?:text|application)\/(?:x-)?(?:java|ecma)script|text\/(?:javascript1\.[0-5]|jscript|livescript))$/;

/** The URL of each file, by the name that it has in stacks: an `import()` knows its script only by that name. */
const urlsByName = new Map();

/** @type {(name: string, url: string) => void} */
function rememberUrl(name, url) {
  if (!url.startsWith('data:')) urlsByName.set(name, url);
}

/** @param {string} mimeType in lower case and without parameters */
function isJavaScriptType(mimeType) {
  return JAVASCRIPT.test(mimeType);
}

/**
 * Calls back in a task: with the reply, or with nothing if the resource could not be had.
 * @type {(url: string, done: (reply?: Reply) => void) => void}
 */
function fetchResource(url, done) {
  request(url, 'GET', null, (answer) => done(accepted(url, answer)), 'resource');
}

/** @type {typeof fetchResource} The same for a resource that has already come: it calls back at once. */
function takePreloaded(url, done) {
  done(accepted(url, requestPreloaded(url)));
}

/** @type {(url: string, answer: Answer) => Reply | undefined} */
function accepted(url, answer) {
  if (typeof answer === 'string') return undefined;
  if (answer.status > 299) return void warn(`failed to load ${url}: status ${answer.status}`);
  rememberUrl(answer.name, url);
  return answer;
}

module.exports = { fetchResource, isJavaScriptType, rememberUrl, takePreloaded, urlsByName };
