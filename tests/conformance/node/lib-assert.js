const assert = require('assert');
const boom = () => { throw Object.assign(new Error('boom'), { code: 'E' }); };
const report = (error) => console.log(error.name, error.operator, error.generatedMessage, JSON.stringify(error.message));
const range = (last) => [...Array(11).keys(), last];
const checks = [
  () => assert(1 > 2 && ')'),
  () => assert.ok(0, 'mine'),
  () => assert.equal(1, 2),
  () => assert.strict.equal(1, '1'),
  () => assert.strictEqual(1, 2, 'mine'),
  () => assert.strictEqual('hello world a', 'hello world b'),
  () => assert.strictEqual({}, {}),
  () => assert.strictEqual({ a: 1 }, null),
  () => assert.notStrictEqual(1, 1),
  () => assert.deepEqual({ a: 1 }, { a: '1' }),
  () => assert.deepEqual({ a: 1 }, { a: 2 }),
  () => assert.deepStrictEqual({ a: 1, b: [1, 2] }, { b: [1, 3], a: 1, c: 0 }),
  () => assert.deepStrictEqual(range(1), range(2)),
  () => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }),
  () => assert.match('a', /b/),
  () => assert.ifError(new Error('bad')),
  () => assert.fail(),
  () => assert.throws(boom, { code: 'E', message: /oo/ }),
  () => assert.throws(boom, { code: 'F' }),
  () => assert.throws(boom, TypeError),
  () => assert.throws(boom, /bang/),
  () => assert.throws(boom, () => 0),
  () => assert.throws(() => {}, TypeError, 'mine'),
  () => assert.doesNotThrow(boom),
];
for (const check of checks) {
  try {
    check();
    console.log('passed');
  } catch (error) {
    report(error);
  }
}
assert.rejects(async () => {}).catch(report);
assert.rejects(Promise.reject(new TypeError('x')), TypeError).then(() => console.log('rejected as expected'));
