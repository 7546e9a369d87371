'use strict';

// `locationbar` and its kin: https://html.spec.whatwg.org/#browser-interface-elements.

const { INTERNAL, defineInterface, requireInternal } = require('../../../web/js/webidl.js');
const { page } = require('../../dom/js/state.js');

class BarProp {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get visible() {
    return page.isActive && (page.frameWindow?.frame.top.hasBars ?? true);
  }
}

defineInterface(BarProp);

module.exports = { BarProp };

for (const name of ['locationbar', 'menubar', 'personalbar', 'scrollbars', 'statusbar', 'toolbar']) {
  const bar = new BarProp(INTERNAL);
  Object.defineProperty(module.exports, name, {
    get: () => bar,
    set(value) {
      Object.defineProperty(globalThis, name, { value, writable: true });
    },
  });
}
