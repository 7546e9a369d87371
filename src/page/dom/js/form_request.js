'use strict';

// The request that a form's entries become: https://html.spec.whatwg.org/#form-submission-algorithm.

const { documentOf, getAttribute } = require('native:dom');
const { noteUnsupported } = require('native:engine');
const { warn } = require('native:page');
const { encode } = require('native:text');
const { URLSearchParams } = require('../../../web/js/url.js');
const { baseTarget } = require('./activation.js');
const { resolveUrl } = require('./resolve_url.js');
const { page } = require('./state.js');

/** @import { Node } from 'native:dom' */
/** @typedef {[name: string, value: any][]} Entries Each value is a string or a `File`. */

/**
 * The button's `formaction` goes before the form's `action`, and so on.
 * @type {(form: Node, submitter: Node | null, name: string) => string | null}
 */
function settingOf(form, submitter, name) {
  return (submitter && getAttribute(submitter, `form${name}`)) ?? getAttribute(form, name);
}

const withCrLf = (/** @type {string} */ text) => text.replace(/\r\n?|\n/g, '\r\n');

/** @type {(entries: Entries) => [string, string][]} */
const asText = (entries) => entries.map(([name, value]) => [withCrLf(name), withCrLf(value.name ?? value)]);

const asQuery = (/** @type {Entries} */ entries) => `${new URLSearchParams(asText(entries))}`;

/** @type {(entries: Entries, type: string | undefined) => Uint8Array<ArrayBuffer>} */
function asBody(entries, type) {
  if (type === 'text/plain')
    return encode(
      asText(entries)
        .map(([name, value]) => `${name}=${value}\r\n`)
        .join(''),
    );
  if (type !== 'multipart/form-data') return encode(asQuery(entries));
  const data = new (require('../../../web/js/fetch/form_data.js').FormData)();
  for (const [name, value] of entries) data.append(withCrLf(name), typeof value === 'string' ? withCrLf(value) : value);
  return require('../../../web/js/fetch/body.js').Body.from(data).bytes;
}

/** @type {(form: Node, entries: Entries) => void} */
function noteOtherEncoding(form, entries) {
  const encoding = getAttribute(form, 'accept-charset')?.trim() || page.encoding;
  if (/^utf-?8\b/i.test(encoding) || !/\P{ASCII}/u.test(asText(entries).join())) return;
  warn(noteUnsupported(`a form was sent in UTF-8: renderloop does not support sending one in ${encoding}`));
}

/** @type {(form: Node, submitter: Node | null, entries: Entries) => void} */
function navigateWith(form, submitter, entries) {
  const setting = (/** @type {string} */ name) => settingOf(form, submitter, name);
  const address = setting('action')?.trim();
  const action = address ? resolveUrl(address) : page.url;
  if (action === undefined || documentOf(form) !== page.document) return;
  noteOtherEncoding(form, entries);
  const { submitForm } = require('host:navigation');
  const target = setting('target') ?? baseTarget(form);
  const rel = getAttribute(form, 'rel') ?? '';
  if (!/^https?:/.test(action)) submitForm(action, undefined, target, rel);
  else if (setting('method')?.toLowerCase() === 'post')
    submitForm(action, asBody(entries, setting('enctype')?.toLowerCase()), target, rel);
  else
    submitForm(
      action.replace(/\?[^#]*|(?=#)|$/, () => `?${asQuery(entries)}`),
      undefined,
      target,
      rel,
    );
}

module.exports = { navigateWith, settingOf };
