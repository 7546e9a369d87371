// A chain of a million promises, built before the first one runs.
let promise = Promise.resolve(0);
for (let i = 0; i < 1_000_000; i++) promise = promise.then((count) => count + 1);
promise.then((count) => console.log(`${count}`));
