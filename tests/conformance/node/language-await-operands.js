// An `await` of a promise takes one microtask, and took three on Node 10. So does one that a generator implies.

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

class Derived extends Promise {}
const operands = {
  value: () => 1,
  promise: () => Promise.resolve(1),
  rejection: () => Promise.reject(1),
  thenable: () => ({ then: (resolve) => resolve(1) }),
  subclass: () => Derived.resolve(1),
};
const scenes = [];
for (const [name, operand] of Object.entries(operands)) {
  scenes.push(
    [`await ${name}`, async () => await operand()],
    [`yield ${name}`, () => (async function* () { yield operand(); })().next()],
    [`return ${name}`, () => (async function* () { return operand(); })().next()],
    [`return() with ${name}`, () => (async function* () {})().return(operand())],
  );
}
scenes.push(['end of a generator', () => (async function* () {})().next()]);
measure(scenes);
