process.on('exit', (code) => {
  console.log('first listener', code, process.exitCode);
  process.exit(9);
});
process.on('exit', () => console.log('second listener'));
new Promise(() => process.exit(2)).catch(() => console.log('caught'));
console.log('after exit');
