setTimeout(() => console.log('A'), 0);

new Promise((resolve) => {
  console.log('B');
  resolve();
}).then(() => console.log('C'));

queueMicrotask(() => console.log('D'));

console.log('E');
