let ticks = 0;
Promise.resolve().then(function tick() {
  if (++ticks < 20) Promise.resolve().then(tick);
});
export const note = (name) => console.log(ticks, name);
using first = { [Symbol.dispose]: () => note('first') };
await using second = { [Symbol.asyncDispose]: async () => note('second') }, nothing = null;
using third = { [Symbol.dispose]: () => note('third') }, fourth = { [Symbol.dispose]: () => note('fourth') };
await using fifth = { [Symbol.asyncDispose]: async () => note('fifth') };
using sixth = { [Symbol.dispose]: () => note('sixth') };
