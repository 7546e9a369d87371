// Node 10 tries a timer list again after an exception, and so runs a timer that the listener has added before it drains.
// But the first clearing of a timer, even of one that has fired, ends the empty list of its duration: the drain comes first.
function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() <= end);
}
function fail() {
  throw new Error('from a timer');
}
const spent = [setTimeout(() => {}, 1), setTimeout(() => {}, 1), setTimeout(() => clearTimeout(spent[1]), 2)];
const rounds = [
  ['nothing', setTimeout, () => {}],
  ['the timeout', setTimeout, (thrower) => clearTimeout(thrower)],
  ['the interval', setInterval, (thrower) => clearInterval(thrower)],
  ['an old timer', setTimeout, () => clearTimeout(spent[0])],
  ['an old timer again', setTimeout, () => clearTimeout(spent[1])],
  ['an old timer of another duration', setTimeout, () => clearTimeout(spent[2])],
];
process.on('beforeExit', () => {
  if (rounds.length === 0) return;
  const [name, set, clear] = rounds.shift();
  const thrower = set(fail, 1);
  process.once('uncaughtException', () => {
    console.log('the listener clears', name);
    clear(thrower);
    Promise.resolve().then(() => console.log('  promise'));
    setTimeout(() => console.log('  new timer'), 1);
    spin(2);
  });
});
