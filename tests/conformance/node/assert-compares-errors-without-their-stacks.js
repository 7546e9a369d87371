// The difference between two errors shows their messages and causes, and not their stacks.
try {
  require('assert').deepStrictEqual(new Error('a', { cause: new Error('x') }), new Error('a', { cause: 1 }));
} catch ({ message }) {
  console.log(message);
}
