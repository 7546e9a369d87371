'use strict';

// The document as a run leaves it: its markup, and what its form fields hold, which no markup shows.

const { getAttribute, parseSelector, queryAll, serialize, tagOf } = require('native:dom');
const { page } = require('./state.js');

/** @import { Node, Selector } from 'native:dom' */

/** @param {Node} field */
function contentOf(field) {
  if (tagOf(field).html === 'select') {
    const { isSelected, optionsOf } = require('./select.js');
    const chosen = optionsOf(field).flatMap((option, index) => (isSelected(option) ? [index + 1] : []));
    return `option ${chosen.join(', ') || 'none'}`;
  }
  const { isCheckable, isChecked, isIndeterminate, valueOf } = require('./controls.js');
  if (!isCheckable(field)) return JSON.stringify(valueOf(field));
  return `${isChecked(field) ? 'checked' : 'not checked'}${isIndeterminate(field) ? ', indeterminate' : ''}`;
}

/** @type {(field: Node, index: number) => string} */
function describeField(field, index) {
  const [id, name] = [getAttribute(field, 'id'), getAttribute(field, 'name')];
  const label = id ? `#${id}` : name ? `[name=${name}]` : ` (field ${index + 1})`;
  return `${tagOf(field).html ?? ''}${label}: ${contentOf(field)}`;
}

function finalState() {
  if (page.document === undefined) return {};
  const markup = serialize(page.document, false);
  const fields = /** @type {Selector} */ (parseSelector('input, select, textarea', {}));
  return {
    // A script that only looked at its document leaves the same as one that did not.
    document: markup === page.blankMarkup ? '' : markup,
    'form fields': queryAll(page.document, fields, undefined).map(describeField).join('\n'),
  };
}

module.exports = { finalState };
