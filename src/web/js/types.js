'use strict';
// What a value really is, by the engine's own class: no prototype or `Symbol.toStringTag` can fake these.

const { classOf } = require('native:inspect');

/** @type {(...names: string[]) => (value: unknown) => boolean} */
const is =
  (...names) =>
  (value) =>
    names.includes(classOf(value) ?? '');

const TYPED_ARRAYS = 'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64'
  .split(' ')
  .map((element) => `${element}Array`);

/** @type {Record<string, (value: unknown) => boolean>} */
const types = {
  isAnyArrayBuffer: is('ArrayBuffer', 'SharedArrayBuffer'),
  isArgumentsObject: is('Arguments'),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: is('AsyncFunction', 'AsyncGeneratorFunction'),
  isBoxedPrimitive: is('BigInt', 'Boolean', 'Number', 'String', 'Symbol'),
  isGeneratorFunction: is('GeneratorFunction', 'AsyncGeneratorFunction'),
  isGeneratorObject: is('Generator', 'AsyncGenerator'),
  isMapIterator: is('Map Iterator'),
  isModuleNamespaceObject: is('Module'),
  isNativeError: is('Error'),
  isSetIterator: is('Set Iterator'),
  isTypedArray: is(...TYPED_ARRAYS),
};
for (const name of ['BigInt', 'Boolean', 'Number', 'String', 'Symbol']) types[`is${name}Object`] = is(name);
for (const name of 'ArrayBuffer DataView Date Map Promise Proxy RegExp Set SharedArrayBuffer WeakMap WeakSet'
  .split(' ')
  .concat(TYPED_ARRAYS)) {
  types[`is${name}`] = is(name);
}

module.exports = types;
