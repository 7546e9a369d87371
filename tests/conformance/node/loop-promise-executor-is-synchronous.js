// `new Promise` calls its executor at once. Only the reactions are microtasks.
process.nextTick(() => console.log('tick'));
new Promise((resolve) => {
  console.log('executor');
  resolve();
  console.log('executor, after resolve');
}).then(() => console.log('reaction'));
console.log('script end');
