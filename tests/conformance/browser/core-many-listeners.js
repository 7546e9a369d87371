// A long list keeps its order and refuses duplicates while listeners come and go, even on a frozen target.
const target = Object.freeze(new EventTarget());
let heard = [];
const listeners = Array.from({ length: 40 }, (_, n) => () => {
  heard.push(n);
  if (n === 3) for (const later of listeners.slice(5, 36)) target.removeEventListener('ping', later);
});
for (const listener of [...listeners, ...listeners]) target.addEventListener('ping', listener);
target.addEventListener('ping', listeners[6], true);
target.removeEventListener('ping', listeners[0]);
target.addEventListener('ping', listeners[0], { once: true });
for (const round of [1, 2]) {
  heard = [];
  target.dispatchEvent(new Event('ping'));
  console.log(round, heard.join(' '));
}
