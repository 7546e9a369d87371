'use strict';

// A node keeps the prototype that it was made with, so one realm's methods may be called on a node in another's document.
// Whatever depends on the window, such as running a script or moving the focus, is then left to that document's realm.

const { documentOf, peekState } = require('native:dom');
const { page } = require('./state.js');

/** @import { Node } from 'native:dom' */
/** @typedef {{ page: typeof page, window: () => object, load: (module: string) => any }} Home */

/** @type {Home} */
const ownHome = { page, window: () => globalThis, load: (module) => require(module) };

/**
 * The realm that shows the node's document. If none does, this one.
 * @type {(node: Node) => Home}
 */
function homeOf(node) {
  const document = documentOf(node);
  return document === page.document ? ownHome : (peekState(document)?.home ?? ownHome);
}

/**
 * Makes a function of a node run in that node's home. `module`, in this folder, must export the result by its name.
 * @type {<F extends (node: Node, ...rest: any[]) => any>(module: string, steps: F) => F}
 */
function atHome(module, steps) {
  return /** @type {any} */ (
    (/** @type {Node} */ node, /** @type {unknown[]} */ ...rest) => {
      const home = homeOf(node);
      return (home === ownHome ? steps : home.load(module)[steps.name])(node, ...rest);
    }
  );
}

module.exports = { atHome, homeOf, ownHome };
