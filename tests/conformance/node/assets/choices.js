// The same pseudo-random choices on every runtime.
let state = 1;
const below = (count) => (state = (state * 48271) % 2147483647) % count;
const pick = (items) => items[below(items.length)];
const turn = () => new Promise((resolve) => setImmediate(resolve));

module.exports = { below, pick, turn };
