// Real frames name this machine's paths, so each error is given a fixed one.
const fixed = (error) => Object.assign(error, { stack: `${error.stack.split('\n    at')[0]}\n    at f (x.js:1:1)` });
class Jam extends Error {}
class ParseError extends Error {}
console.log(fixed(new Error('outer', { cause: fixed(new TypeError('inner')) })));
console.log({ nested: fixed(new RangeError('far')) }, [fixed(new AggregateError([1], 'many'))]);
console.log(fixed(new Jam('stuck')), fixed(new ParseError('bad')));
console.log(Object.assign(fixed(new Error('coded')), { code: 'E_X', name: 'Custom' }));
console.log([Object.assign(new Error('bare'), { stack: '' })]);
try {
  Buffer.alloc('x');
} catch (error) {
  console.log(String(error), fixed(error));
}
