// Setting a timer refreshes the loop's time. Node 10 then goes on to the lists that have fallen due.
function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}
setTimeout(() => {
  console.log('first');
  setImmediate(() => console.log('immediate'));
  spin(300);
  clearTimeout(setTimeout(() => {}, 1000));
}, 1);
setTimeout(() => console.log('fell due meanwhile'), 200);
