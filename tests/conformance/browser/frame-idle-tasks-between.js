// Each idle callback is a task of its own, so what one queues runs before the next. A requested frame comes first.
requestIdleCallback(() => {
  console.log('idle 1');
  setTimeout(() => console.log('timer'));
  scheduler.postTask(() => console.log('background'), { priority: 'background' });
});
requestIdleCallback(() => console.log('idle 2'));
requestAnimationFrame(() => console.log('frame'));
setTimeout(() => {
  requestIdleCallback((deadline) => console.log('ends by the next timer', deadline.timeRemaining() <= 30));
  setTimeout(() => {}, 30);
}, 200);
