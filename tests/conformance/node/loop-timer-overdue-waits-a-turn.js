// Timers that fall due during the timers phase wait for the next one.
function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}
setTimeout(() => {
  console.log('first');
  setTimeout(() => console.log('set by first'), 1);
  setImmediate(() => console.log('immediate'));
  spin(30);
}, 1);
spin(30);
