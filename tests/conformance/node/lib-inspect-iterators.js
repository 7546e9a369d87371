// An iterator of a Map or a Set shows what it has yet to give, and is not used up by that.
const { inspect } = require('util');
const map = new Map([['a', 1], ['b', { x: 1 }], ['c', 3], ['d', 4]]);
const set = new Set([1, 2]);
const [begun, ended] = [map.keys(), set.values()];
begun.next();
begun.extra = 1;
[...ended];
console.log(begun, ended);
map.delete('a');
map.delete('c');
console.log(begun, [...begun], map.values(), map.entries(), set.keys(), set.entries(), new Map().entries());
console.log({ a: { b: map.entries() } }, { a: { b: { c: map.entries() } } });
console.log(inspect(map.entries(), { maxArrayLength: 1 }), inspect(set.keys(), { showHidden: true }));
for (const iterator of [map.entries(), map.keys(), map.values(), set.values(), set.entries()]) console.table(iterator);
