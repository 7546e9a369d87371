// A yield takes its task's priority and signal, across awaits but not into timers or other people's reactions.
const race = async (label) => {
  scheduler.postTask(() => console.log(label, 'visible task'));
  await scheduler.yield();
  console.log(label, 'continuation');
};
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let release;
new Promise((resolve) => { release = resolve; }).then(() => race('outside reaction:'));
scheduler.postTask(async () => {
  await race('at once:');
  await sleep(10);
  await race('after a timer:');
  queueMicrotask(() => race('microtask:'));
  setTimeout(() => race('timer:'), 20);
  await sleep(50);
  release();
  await sleep(20);
  requestIdleCallback(() => race('idle:'));
}, { priority: 'background' });
const controller = new TaskController();
scheduler.postTask(async () => {
  await sleep(200);
  controller.abort('stop');
  await scheduler.yield().catch((reason) => console.log('yield rejected', reason));
}, { signal: controller.signal }).catch((reason) => console.log('task rejected', reason));
