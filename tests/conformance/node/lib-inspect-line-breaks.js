// Where `inspect` breaks lines and how many columns it makes, for seeded values. Each line gives the lengths of the lines.
const { inspect } = require('util');
const { below, pick } = require('./assets/choices.js');

const leaves = [() => below(10), () => below(10 ** (1 + below(7))), () => 'x'.repeat(below(4)), () => 'y'.repeat(below(24)), () => '語'.repeat(below(4))];
function value(depth) {
  if (depth === 0) return pick(leaves)();
  const leaf = pick(leaves);
  const items = Array.from({ length: below(depth > 1 ? 4 : pick([9, 30, 130])) }, () => (depth > 1 ? value(below(depth)) : leaf()));
  const keyed = Object.fromEntries(items.slice(0, 8).map((item, index) => [`key${index}`, item]));
  return pick([items, items, items, keyed, new Set(items.slice(0, 8)), Object.assign(new Number(1), keyed), Object.assign([...items], { extra: 1 })]);
}

for (let count = 0; count < 250; count++) {
  const options = { compact: pick([3, 3, 3, 1, 5, true, false]), breakLength: pick([80, 80, 40, 128]), colors: below(4) === 0, depth: 4 };
  const text = inspect(value(pick([1, 1, 2, 4])), options);
  const checksum = [...text].reduce((sum, character) => (sum * 31 + character.codePointAt(0)) % 65521, 0);
  console.log(Object.values(options).join(), checksum, text.split('\n').slice(0, 12).map((line) => line.length).join(' '));
}
