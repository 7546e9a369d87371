let calls = 0;
const timer = setTimeout(() => {
  console.log('call', ++calls);
  if (calls < 3) timer.refresh();
}, 2);
process.on('exit', () => console.log('exit'));
