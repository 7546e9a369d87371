// Only an async resource is awaited. Null ones cost one microtask in all, and only if no other was awaited.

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

const kinds = {
  a: (note) => ({ [Symbol.asyncDispose]: async () => note('async') }),
  s: (note) => ({ [Symbol.dispose]: () => note('sync') }),
  n: () => null,
  t: () => ({ [Symbol.asyncDispose]() { throw 1; } }),
  r: () => ({ [Symbol.dispose]() { throw 2; } }),
};
const scenes = [];
for (const pair of ['aa', 'as', 'ss', 'an', 'na', 'nn', 'ns', 'at', 'ar', 'tr']) {
  const [first, second] = [...pair].map((kind) => kinds[kind]);
  scenes.push(
    [`${pair}, both awaited`, async (note) => { await using x = first(note), y = second(note); }],
    [`${pair}, second not reached`, async (note) => { await using x = first(note); if (note) return 1; await using y = second(note); }],
    [`${pair}, stack`, (note) => {
      const stack = new AsyncDisposableStack();
      stack.use(first(note));
      stack.use(second(note));
      return stack.move().disposeAsync();
    }],
  );
}
for (const [name, kind] of Object.entries(kinds)) {
  scenes.push(
    [`${name}, then plain`, async (note) => { { await using x = kind(note); using y = kinds.s(note); } note('after'); }],
    [`plain, then ${name}`, async (note) => { { using y = kinds.s(note); await using x = kind(note); } note('after'); }],
  );
}
measure(scenes);
