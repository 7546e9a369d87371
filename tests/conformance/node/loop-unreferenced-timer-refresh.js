// On Node 10 a timeout that was unreferenced when it fired cannot be refreshed, in its callback or later.
let calls = 0;
const timer = setTimeout(() => {
  console.log('unreferenced', ++calls);
  if (calls === 1) timer.refresh();
}, 10).unref();
setTimeout(() => {
  console.log('refreshed later');
  timer.refresh();
  setTimeout(() => console.log('end'), 75);
}, 100);
