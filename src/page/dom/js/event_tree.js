'use strict';

// What a document adds to event dispatch: the path through the ancestors, and what a click does.

const { isNode, parentOf } = require('native:dom');
const { fire, setTree } = require('../../../web/js/dispatch.js');
const { Event, stateOf } = require('../../../web/js/event.js');
const { homeOf, ownHome } = require('./home.js');
const { page } = require('./state.js');

setTree({
  pathOf(target, event) {
    if (target === globalThis || !isNode(target)) return undefined;
    /** @type {object[]} */
    const path = [target];
    for (let node = parentOf(target); node !== null; node = parentOf(node)) path.push(node);
    const root = path[path.length - 1];
    const home = root === page.document ? ownHome : homeOf(root);
    if (root === home.page.document && home.page.isActive && stateOf(event).type !== 'load') path.push(home.window());
    return path;
  },
  activate: (path, event) =>
    stateOf(event).type === 'click' ? require('./activation.js').beginActivation(path, event) : undefined,
});

/**
 * Fires a trusted plain event. Returns false if it was canceled.
 * @type {(target: object, type: string, init?: object) => boolean}
 */
function fireSimple(target, type, init) {
  return fire(target, new Event(type, init));
}

module.exports = { fireSimple };
