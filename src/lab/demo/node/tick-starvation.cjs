// 40 slices of 5 ms. Each hands the next to `queue`.
function work(name, queue, left = 40) {
  for (const end = Date.now() + 5; Date.now() < end;);
  if (left > 1) queue(() => work(name, queue, left - 1));
  else console.log(`${name} done`);
}

function start(name, queue) {
  console.log(`${name} begin`);
  setTimeout(() => console.log('the 10 ms timer fires'), 10);
  work(name, queue);
}

start('ticks', process.nextTick);
setTimeout(start, 50, 'immediates', setImmediate);
