// A standard function behaves the same however it is reached, and so does a label however it is spelled.
const [any, fromAsync, Weak] = [Promise['an' + 'y'], Array['from' + 'Async'], globalThis['Weak' + 'Ref']];
console.log(any.name, any.length, fromAsync.name, fromAsync.length, new Weak({}).deref());
any.call(Promise, []).catch((error) => console.log(error.message));

const endless = {
  [Symbol.iterator]: () => ({ next: () => ({ done: true }), return: () => (console.log('closed'), {}) }),
};
fromAsync.call(Array, endless).then((items) => console.log(items));

outer: \u0069nner: for (const round of [1, 2]) {
  console.log('round', round);
  continue outer;
}
