const listener = () => console.log('removed listener');
process.on('SIGUSR2', (name, number) => {
  console.log(name, number);
  process.on('SIGTERM', listener).off('SIGTERM', listener);
  process.kill(process.pid);
  console.log('after the signal');
});
process.on('exit', () => console.log('exit'));
process.kill(process.pid, 'SIGUSR2');
setTimeout(() => console.log('timer'), 2000);
