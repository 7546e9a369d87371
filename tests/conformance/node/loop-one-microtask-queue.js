// A reaction belongs to no task: it runs after whichever callback settles its promise.
let settle;
const promise = new Promise((resolve) => { settle = resolve; });
setImmediate(() => {
  console.log('first callback adds the reaction');
  promise.then(() => console.log('reaction'));
  setImmediate(() => {
    console.log('second callback settles the promise');
    Promise.resolve().then(() => console.log('its earlier microtask'));
    settle();
    Promise.resolve().then(() => console.log('its later microtask'));
  });
});
