'use strict';
// What the code that `rewrite.rs` inserts calls.

const { importDynamically } = require('native:modules');
const { handOverDeclarations } = require('native:repairs');
const { Loop, delegate, isObject, promiseFor } = require('./iteration.js');

/** @type {(options: any) => string | undefined} */
function typeIn(options = {}) {
  if (!isObject(options)) throw new TypeError('The second argument of import() must be an object');
  const { with: attributes = {} } = options;
  if (!isObject(attributes)) throw new TypeError("The 'with' option must be an object");
  if (Object.values(attributes).some((value) => typeof value !== 'string')) {
    throw new TypeError('Import attribute value must be a string');
  }
  return attributes.type;
}

/** @type {(referrer: string) => (specifier: unknown, options?: unknown) => Promise<unknown>} */
const importer = (referrer) => (specifier, options) => {
  try {
    return importDynamically(`${specifier}`, referrer, typeIn(options));
  } catch (error) {
    return Promise.reject(error);
  }
};

const loop = () => new Loop();
const resources = () => new (require('./resources.js').Resources)();
const moduleResources = () => new (require('./resources.js').ModuleResources)();

module.exports = { delegate, handOverDeclarations, importer, loop, moduleResources, promiseFor, resources };
