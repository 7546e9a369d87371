// `return(value)` awaits the value, and then calls the inner iterator's `return`, whose value is passed on as it is.
// A rejection goes to the inner iterator's `throw` on Node 10, and today to its `next`.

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

const inner = (methods) => ({ [Symbol.asyncIterator]: () => ({ next: async () => ({ value: 1, done: false }), ...methods }) });
const inners = {
  answers: (note) =>
    inner({
      next: async (value) => (note(`next ${value}`), { value: 1, done: false }),
      return: async (value) => (note(`return ${value}`), { value: 2, done: true }),
      throw: async (error) => (note(`throw ${error}`), { value: 3, done: true }),
    }),
  'answers with a promise': () => inner({ return: async () => ({ value: Promise.resolve(2), done: true }) }),
  'goes on': () => inner({ return: () => ({ value: 2, done: false }), throw: () => ({ value: 3, done: false }) }),
  'has no methods': () => inner(),
  generator: async function* (note) {
    try {
      yield 1;
    } catch (error) {
      note(`inner caught ${error}`);
    }
  },
};
async function* outer(note, items, yieldsAtEnd) {
  try {
    note(`result ${yield* items}`);
  } finally {
    if (yieldsAtEnd) yield 'last';
  }
}
const show = ({ value, done }) => `${value instanceof Promise ? 'a promise' : value}, ${done}`;
const values = { plain: () => 7, fulfilled: () => Promise.resolve(7), rejected: () => Promise.reject(8) };
const scenes = [];
for (const [name, items] of Object.entries(inners)) {
  for (const [kind, value] of Object.entries(values)) {
    for (const yieldsAtEnd of [false, true]) {
      scenes.push([`${name}, ${kind}, ${yieldsAtEnd}`, async (note) => {
        const generator = outer(note, items(note), yieldsAtEnd);
        await generator.next();
        note(show(await generator.return(value())));
        return show(await generator.next());
      }]);
    }
  }
}
measure(scenes);
