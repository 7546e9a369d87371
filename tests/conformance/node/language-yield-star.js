// `yield*` passes `return()` and `throw()` on to the inner iterator, and adds no microtask to its answer.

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

async function* outer(note, inner) {
  try {
    note(`result ${yield* inner}`);
  } catch (error) {
    note(`caught ${error.name || error}`);
  } finally {
    note('finally');
  }
}
const inners = {
  sync: (note) => syncItems(note, 1),
  async: (note) => asyncItems(note, 1),
  nested: (note) => outer(note, asyncItems(note, 1)),
  array: () => [1],
  'no throw method': (note) => custom(note),
  'refuses to end': (note) => custom(note, { return: async () => ({ value: 3, done: false }) }),
};
const scenes = [];
for (const [name, inner] of Object.entries(inners)) {
  for (const method of ['next', 'return', 'throw']) {
    scenes.push([`${name}, ${method}`, (note) => {
      const generator = outer(note, inner(note));
      generator.next().then(() => note('first'));
      return generator[method](7);
    }]);
  }
}
measure(scenes);
