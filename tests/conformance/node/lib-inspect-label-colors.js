// With `colors`, a label has its colour only if no properties follow it.
const { inspect } = require('util');

for (const make of [() => function named() {}, () => class Named {}, () => new Date(0), () => Object(1)]) {
  const values = [make(), Object.assign(make(), { a: 1 })];
  for (const depth of [0, 1]) console.log(JSON.stringify(inspect(values, { colors: true, depth })));
}
