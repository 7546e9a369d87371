// `Array.fromAsync` steps as `for await` does. `Promise.try` wraps a promise on Node, and not on Chromium.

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
  scenes.push(
    [items.name, (note) => Array.fromAsync(items(note, 1, Promise.resolve(2)))],
    [`${items.name}, mapped`, (note) => Array.fromAsync(items(note, 1, 2), async (item, index) => item + index)],
    [`${items.name}, map fails`, (note) => Array.fromAsync(items(note, 1), () => Promise.reject(2))],
    [`${items.name}, item fails`, (note) => Array.fromAsync(items(note, Promise.reject(1)))],
  );
}
scenes.push(
  ['ended', (note) => Array.fromAsync(custom(note, { next: () => ({ done: true }) }))],
  ['array-like', () => Array.fromAsync({ length: 1, 0: Promise.resolve(1) })],
  ['null', () => Array.fromAsync(null)],
  ['try, value', () => Promise.try((value) => value, 1)],
  ['try, promise', () => Promise.try(async () => 1)],
  ['try, throw', () => Promise.try(() => { throw 1; })],
);
measure(scenes);
