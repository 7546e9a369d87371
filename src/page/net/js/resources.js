'use strict';

// Fetches what a page refers to: scripts, modules, style sheets and images.

const { requestResource } = require('native:net');
const { warn } = require('native:page');

/** @import { Reply } from 'native:net' */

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
  requestResource(url, 'GET', null, (answer) => {
    if (typeof answer === 'string') return done();
    if (answer.status > 299) {
      warn(`failed to load ${url}: status ${answer.status}`);
      return done();
    }
    rememberUrl(answer.name, url);
    done(answer);
  });
}

module.exports = { fetchResource, isJavaScriptType, rememberUrl, urlsByName };
