// A timer that is cancelled once it is due still counts among the three that may run ahead of a queued task.
function spin(ms) {
  const end = performance.now() + ms;
  while (performance.now() < end);
}

setTimeout(() => {
  setTimeout(() => {
    setTimeout(() => console.log('queued'));
    clearTimeout(timers[1]);
  });
  const timers = [1, 2, 3, 4, 5].map((n) => setTimeout(() => console.log('overdue', n), 1));
  spin(3);
}, 200);
