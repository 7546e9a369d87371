'use strict';

// Fetches what a page refers to: scripts, modules, style sheets and images.

const { warn } = require('native:page');
const { loadResource } = require('../../net/js/load.js');

/** @typedef {{ name: string, contentType: string, text: string }} Resource */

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
 * Calls back in a task: with the resource, or with nothing if it could not be had.
 * @type {(url: string, done: (resource?: Resource) => void) => void}
 */
function fetchResource(url, done) {
  loadResource(url, (error, response) => {
    if (error || !response) return done();
    if (!response.ok) {
      warn(`failed to load ${url}: status ${response.status}`);
      return done();
    }
    rememberUrl(response.name, url);
    done(response);
  });
}

module.exports = { fetchResource, isJavaScriptType, rememberUrl, urlsByName };
