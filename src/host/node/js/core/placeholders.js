'use strict';
// What test helpers and libraries take hold of as they load, and seldom call. Each refuses by name when it is called.

const { refuse } = require('../lib/errors.js');
const { refused } = require('./refused.js');

const childProcess = {};
refuse(
  childProcess,
  'child_process',
  'ChildProcess exec execFile execFileSync execSync fork spawn spawnSync'.split(' '),
);

module.exports = { childProcess, fetch: refused('fetch') };
