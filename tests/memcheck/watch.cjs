// Uses buffers in each way while calls are using them, so that a search disguises their views.
const assert = require('assert');
const fs = require('fs');

const fd = fs.openSync('/dev/null', 'w');
const memory = new ArrayBuffer(8);
const [bytes, words, pooled] = [new Uint8Array(memory), new Uint16Array(memory), Buffer.from('text')];
fs.writev(fd, [bytes, pooled], () => {});

assert.deepStrictEqual(Object.keys(words), ['0', '1', '2', '3']);
assert.deepStrictEqual([words[3], words[4], 3 in words, 4 in words], [0, undefined, true, false]);
assert.strictEqual(Buffer.concat([pooled, pooled.subarray(1)]).toString(), 'textext');
assert.deepStrictEqual(structuredClone({ words }), { words: new Uint16Array(4) });
assert.deepStrictEqual([...pooled], Array.from(new Uint8Array(pooled)));
assert(ArrayBuffer.isView(pooled) && require('util').types.isUint16Array(words));
assert.strictEqual(Object.prototype.toString.call(words), '[object Uint16Array]');
pooled.length = 0;
assert.throws(function () {
  'use strict';
  pooled.length = 0;
}, TypeError);
pooled.label = 'named';
Object.create(pooled).inherited = true;
assert.deepStrictEqual([pooled.label, pooled.inherited], ['named', undefined]);
words[1] = pooled[0];
assert.strictEqual(Atomics.load(words, 1), 116);
assert.deepStrictEqual([...pooled.filter((byte, at) => byte === pooled[3 - at])], [116, 116]);
