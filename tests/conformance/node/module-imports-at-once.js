// Of two dynamic imports, the one with fewer levels is evaluated first, even if the other has loaded it.
globalThis.note = console.log;
let ruler = Promise.resolve();
for (let i = 1; i <= 16; i++) ruler = ruler.then(() => console.log('ruler', i));
for (const name of ['branch', 'leaf']) import(`./assets/imports/${name}.mjs`).then(() => console.log('imported', name));
