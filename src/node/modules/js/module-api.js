'use strict';
// Node's `module`.

const { ERR_INVALID_ARG_VALUE, refuse } = require('../../js/lib/errors.js');
const { builtinNames, isBuiltin } = require('./builtins.js');
const { Module, moduleAt, requireFor } = require('./commonjs.js');

/** @param {unknown} place A file's absolute path or URL, or a folder's with a slash at its end. */
function createRequire(place) {
  const text = String(place);
  if (!/^(\/|file:)/.test(text)) {
    throw ERR_INVALID_ARG_VALUE(
      'filename',
      place,
      'must be a file URL object, file URL string, or absolute path string',
    );
  }
  const path = text.startsWith('/') ? text : require('../../js/lib/url.js').fileURLToPath(text);
  const filename = path.endsWith('/') ? `${path}noop.js` : path;
  return requireFor(moduleAt(filename, filename));
}

Object.assign(Module, {
  Module,
  builtinModules: builtinNames(),
  createRequire,
  isBuiltin: (/** @type {unknown} */ name) => typeof name === 'string' && isBuiltin(name),
});
refuse(Module, 'module', ['register', 'registerHooks', 'syncBuiltinESMExports', 'stripTypeScriptTypes']);

module.exports = Module;
