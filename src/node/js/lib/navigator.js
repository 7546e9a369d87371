'use strict';
// Node's `navigator`.

const { defineInterface, INTERNAL, requireInternal } = require('../../../web/js/webidl.js');
const { version } = require('native:node');

const os = () => require('./os.js');

/** There is no `Intl`, so this is the one locale. */
const LANGUAGES = Object.freeze(['en-US']);

class Navigator {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get hardwareConcurrency() {
    return os().availableParallelism();
  }

  get language() {
    return LANGUAGES[0];
  }

  get languages() {
    return LANGUAGES;
  }

  get platform() {
    return `${os().type()} ${os().machine()}`;
  }

  get userAgent() {
    return `Node.js/${version}`;
  }
}
defineInterface(Navigator);

module.exports = { Navigator, navigator: new Navigator(INTERNAL) };
