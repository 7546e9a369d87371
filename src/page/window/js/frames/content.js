'use strict';

// What a frame is to show, given the answer to its navigation's request.

const { decodePage, firstPage } = require('native:iframes');
const { warn } = require('native:page');
const { charsetOf } = require('../../../../web/js/fetch/http.js');
const { isJavaScriptType } = require('../../../net/js/resources.js');
const { newOpaqueOrigin } = require('./origins.js');
const { placeOf, refuse } = require('./refusals.js');

/** @import { Reply } from 'native:net' */
/** @import { Frame } from 'native:iframes' */
/** @import { Request } from './navigation.js' */
/** @import { Origin } from './origins.js' */

/**
 * @typedef {object} Content
 * @property {string} html
 * @property {string} name What messages call it.
 * @property {'script' | 'module'} [program] If the text is no HTML, but a program that is one script.
 * @property {string} [encoding]
 * @property {string} [contentType]
 * @property {Origin} [origin] If that does not follow from the request.
 */

const program = firstPage();

const isBlank = (/** @type {string} */ url) => /^about:blank(?:$|[?#])/.test(url);

/** @type {Map<string, string>} Lines are found by a file's name, so each text that has no file gets a name of its own. */
const names = new Map();

/** @type {(kind: string, html: string) => Content} */
function unfiled(kind, html) {
  const name = names.get(html) ?? `${kind}#${names.size + 1}`;
  if (html !== '') names.set(html, name);
  return { html, name };
}

/**
 * Whether the request is for the run's own program, and no server has that as a page: it is a script, or has no file.
 * @type {(frame: Frame, url: string) => boolean}
 */
function isForProgram(frame, url) {
  return frame.isPage && (program.isScript || !program.hasFile) && url.split(/[?#]/, 1)[0] === program.url;
}

/** @type {(frame: Frame, url: string) => boolean} */
const needsFetching = (frame, url) => !url.startsWith('about:') && (program.hasFile || !isForProgram(frame, url));

/** @returns {Content} */
function programAsContent() {
  const { text, name, encoding, isScript, isModule } = program;
  return { html: text, name, encoding, program: isModule ? 'module' : isScript ? 'script' : undefined };
}

/**
 * Nothing, if the frame stays as it is.
 * @type {(frame: Frame, request: Request, answer: Reply | string | undefined) => Content | undefined}
 */
function contentOf(frame, { url, srcdoc }, answer) {
  if (srcdoc !== undefined) return unfiled('about:srcdoc', srcdoc);
  if (isBlank(url)) return { html: '', name: url };
  if (isForProgram(frame, url) && typeof answer !== 'string') return programAsContent();
  // Chromium shows an error page, which no script can read.
  if (typeof answer !== 'object') return { html: '', name: url, origin: newOpaqueOrigin() };
  if (answer.status === 204 || answer.status === 205) return undefined;
  if (answer.status > 299) warn(`failed to load ${url}: status ${answer.status}`);

  const contentType = answer.contentType.split(';')[0].trim().toLowerCase() || 'text/plain';
  const ownCharset = !url.startsWith('http') && /;\s*charset=/i.test(answer.contentType);
  const fallback = ownCharset ? charsetOf(answer.contentType) : frame.parent?.window.encoding();
  const [text, encoding] = decodePage(answer.body, fallback ?? 'UTF-8');
  const { name } = url.startsWith('data:') ? unfiled('data:', text) : answer;
  if (contentType === 'text/html') return { html: text, name, encoding };
  if (/^text\/(?:plain|css)$|[/+]json$/.test(contentType) || isJavaScriptType(contentType)) {
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    return { html: `<pre>\n${escaped}`, name, encoding, contentType };
  }
  return void refuse(frame, url, `${contentType} in ${placeOf(frame)}`);
}

module.exports = { contentOf, isBlank, needsFetching, programAsContent, unfiled };
