// A dynamic import takes two more microtasks for each level of imports, and fewest for a module that is loaded.
// A module that once waited for a top-level `await` holds up no later importer.
async function measure(name) {
  const steps = [];
  let ticks = 0;
  globalThis.note = (what) => steps.push(`${ticks}:${what}`);
  Promise.resolve().then(function tick() {
    if (++ticks < 30) Promise.resolve().then(tick);
  });
  import(`./assets/imports/${name}.mjs`).then(
    () => note('imported'),
    (error) => note(error.name),
  );
  await new Promise(setImmediate);
  console.log(name, '|', ...steps);
}

(async () => {
  for (const name of ['leaf', 'branch', 'parent', 'latecomer', 'thrower', 'unlinkable', 'absent']) {
    await measure(name);
    await measure(name);
  }
})();
