'use strict';
// Node's `timers`.

const { clearImmediate, clearInterval, clearTimeout, setImmediate, setInterval, setTimeout } = require('native:node');

module.exports = {
  setTimeout,
  clearTimeout,
  setImmediate,
  clearImmediate,
  setInterval,
  clearInterval,
  get promises() {
    return require('./promises.js');
  },
};
