// After three overdue timers a queued task is forced. A cancelled one uses that turn up.
function spin(ms) {
  const end = performance.now() + ms;
  while (performance.now() < end);
}

setTimeout(() => {
  setTimeout(() => {
    const cancelled = setTimeout(() => console.log('cancelled'));
    setTimeout(() => console.log('queued'));
    clearTimeout(cancelled);
  });
  for (let n = 1; n <= 5; n++) setTimeout(() => console.log('overdue', n), 1);
  spin(3);
}, 200);
