// `for await` closes its iterator, and waits for that, when the loop ends early. A failed `next` closes nothing.

// Runs each scene beside a chain of microtasks, and prints how many of those had run at each of its steps.
function measure(scenes) {
  const [name, scene] = scenes.shift() || [];
  if (!scene) return;
  const steps = [];
  let ticks = 0;
  const note = (what) => void steps.push(`${ticks}:${what}`);
  Promise.resolve().then(function tick() {
    if (++ticks < 30) return void Promise.resolve().then(tick);
    console.log(`${name} | ${steps.join(' ')}`);
    measure(scenes);
  });
  scene(note).then(
    (value) => note(JSON.stringify(value)),
    (error) => note(`threw ${error.name || error}`),
  );
}

function* syncItems(note, ...values) {
  try {
    yield* values;
  } finally {
    note('closed');
  }
}
async function* asyncItems(note, ...values) {
  try {
    for (const value of values) yield value;
  } finally {
    note('closed');
  }
}
const custom = (note, methods) => ({
  [Symbol.asyncIterator]: () => ({
    next: async () => ({ value: 1, done: false }),
    return: async () => (note('closed'), { value: 2, done: true }),
    ...methods,
  }),
});

const scenes = [];
for (const items of [syncItems, asyncItems]) {
  const add = (name, scene) => scenes.push([`${items.name}, ${name}`, scene]);
  add('to the end', async (note) => { for await (const item of items(note, 1, Promise.resolve(2))) note(item); });
  add('break', async (note) => { for await (const item of items(note, 1, 2)) break; });
  add('return', async (note) => { for await (const item of items(note, 1, 2)) return item; });
  add('throw', async (note) => { for await (const item of items(note, 1, 2)) throw item; });
  add('bad pattern', async (note) => { for await (const [item] of items(note, 1, 2)) note(item); });
  add('rejected item', async (note) => { for await (const item of items(note, Promise.reject(1))) note(item); });
  add('two labels', async (note) => {
    outer: inner: for await (const row of items(note, 1, 2)) for await (const item of items(note, row, 0)) if (row === 1) continue outer;
  });
}
const over = (methods, body = () => {}) => async (note) => { for await (const item of custom(note, methods)) body(); };
scenes.push(
  ['next rejects', over({ next: () => Promise.reject(1) })],
  ['next throws', over({ next() { throw 1; } })],
  ['next gives no object', over({ next: () => 1 })],
  ['the first failure wins', over({ return: () => Promise.reject(2) }, () => { throw 1; })],
);
measure(scenes);
