// Node 10 moves an unreferenced timer to a libuv timer of its own, which starts now.
function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}
const first = setTimeout(() => console.log('1 ms, unreferenced late'), 1);
setTimeout(() => console.log('20 ms'), 20);
spin(50);
first.unref();
