// After 100 ms without a frame, a frame that is due goes ahead of every task, even a user-blocking one.
setTimeout(() => {
  requestAnimationFrame(() => console.log('frame'));
  setTimeout(() => console.log('timer'));
  const end = performance.now() + 150;
  while (performance.now() < end) {}
  scheduler.postTask(() => console.log('user-blocking'), { priority: 'user-blocking' });
}, 100);
