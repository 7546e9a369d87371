// A job runs in the context of the code that queued it, not of the code that fulfilled its promise.
const step = (name) => async () => {
  console.log(name, 'starts');
  await scheduler.yield();
  console.log(name, 'continues');
};
let release;
new Promise((resolve) => { release = resolve; }).then(step('reaction from outside'));
scheduler.postTask(() => {
  release();
  queueMicrotask(step('microtask'));
  Promise.resolve().then(step('reaction from inside'));
  scheduler.postTask(() => console.log('blocking task'), { priority: 'user-blocking' });
}, { priority: 'user-blocking' });
