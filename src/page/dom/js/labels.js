'use strict';

// Which control a label is for, and the other way round.

const { elementById, getAttribute, isConnected } = require('native:dom');
const { ancestry, rootOf } = require('./compare.js');
const { groupsIn, inTreeOrder } = require('./groups.js');
const { matches, query } = require('./selectors.js');
const { isHtml } = require('./tags.js');

/** @import { Node } from 'native:dom' */
/** @import { Grouping } from './groups.js' */

const LABELABLE = 'button, input:not([type=hidden i]), meter, output, progress, select, textarea';

/** @type {(name: string, selector: string) => Grouping} */
const byAttribute = (name, selector) => ({
  selector,
  attributes: [name],
  keysOf: (element) => [getAttribute(element, name) ?? ''],
});
const [BY_ID, BY_TARGET] = [byAttribute('id', '[id]'), byAttribute('for', 'label[for]')];

/** @type {(label: Node) => Node | null} */
function controlOf(label) {
  const id = getAttribute(label, 'for');
  if (id === null) return query(label, LABELABLE);
  // Only a document has an index of its own.
  const root = rootOf(label);
  const control = isConnected(root) ? elementById(root, id) : id && groupsIn(root, BY_ID).sorted(id)[0];
  return control && matches(control, LABELABLE) ? control : null;
}

/** @param {Node} control */
function labelsOf(control) {
  const id = getAttribute(control, 'id');
  const naming = id ? groupsIn(rootOf(control), BY_TARGET).members(id) : [];
  const around = ancestry(control).filter((node) => isHtml(node, 'label'));
  return inTreeOrder([...new Set([...around, ...naming])].filter((label) => controlOf(label) === control));
}

module.exports = { controlOf, labelsOf };
