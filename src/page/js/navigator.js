'use strict';

const { globalInterface, isInputPending } = require('native:page');
const { defineInterface, requireInternal, INTERNAL } = require('../../web/js/webidl.js');

const APP_VERSION = '5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36';

/** The same on every machine, so that a run can be repeated. */
const FACTS = {
  appCodeName: 'Mozilla',
  appName: 'Netscape',
  appVersion: APP_VERSION,
  hardwareConcurrency: 4,
  language: 'en-US',
  languages: Object.freeze(['en-US']),
  onLine: true,
  platform: 'Linux x86_64',
  product: 'Gecko',
  userAgent: `Mozilla/${APP_VERSION}`,
};

const WINDOW_FACTS = { cookieEnabled: true, maxTouchPoints: 0, vendor: 'Google Inc.', webdriver: false };

const scheduling = { isInputPending };

class WorkerNavigator {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get locks() {
    return require('./locks.js').locks;
  }
}

class Navigator {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get locks() {
    return require('./locks.js').locks;
  }

  get scheduling() {
    return scheduling;
  }

  get userActivation() {
    return require('./user_activation.js').userActivation;
  }

  /** @param {[url: string, data?: any]} args */
  sendBeacon(...args) {
    return require('../net/js/beacon.js').sendBeacon(...args);
  }
}

const isWindow = globalInterface === 'Window';
const type = isWindow ? Navigator : WorkerNavigator;
for (const [name, value] of Object.entries(isWindow ? { ...FACTS, ...WINDOW_FACTS } : FACTS)) {
  Object.defineProperty(type.prototype, name, { get: () => value, configurable: true });
}
defineInterface(type);

module.exports = { Navigator, WorkerNavigator, navigator: new type(INTERNAL) };
