'use strict';
// Node's old `constants` module.

const { errno, priority, signals } = require('./os-constants.js');

module.exports = Object.freeze({ ...errno, ...priority, ...signals, ...require('../../io/js/fs.js').constants });
