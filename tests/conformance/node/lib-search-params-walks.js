// Iterators over search parameters go by index, whatever is added or removed between their steps.
const { below, pick } = require('./assets/choices.js');

for (let round = 0; round < 20; round++) {
  const params = new URLSearchParams(Array.from({ length: 30 }, (_, index) => [below(25), index]));
  const [walks, seen] = [[params.values(), params.values()], []];
  for (let step = 0; step < 40; step++) {
    if (below(3) === 0) params[pick(['append', 'delete', 'set'])](below(25), below(30));
    if (below(3) === 0) params.delete(below(25));
    seen.push(pick(walks).next().value ?? '-');
    if (seen.at(-1) === '-') break;
  }
  console.log(seen.join());
}
