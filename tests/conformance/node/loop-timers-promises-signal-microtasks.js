// With a signal, a promise from `timers/promises` settles several microtasks later.
const timers = require('timers/promises');

function count(name) {
  let chain = Promise.resolve();
  for (let turn = 1; turn <= 7; turn++) chain = chain.then(() => console.log(name, turn));
}

const controller = new AbortController();
timers.setTimeout(1000, 'late', { signal: controller.signal }).catch((error) => console.log(error.name));
controller.abort();
count('after the abort');
