const log = [];
const note = (label) => log.push(`${label}: ${process.getActiveResourcesInfo().join()}`);
note('nothing');
setTimeout(() => {}, 1000).unref();
setImmediate(() => {
  note('in the immediate');
  setTimeout(() => {
    note('in the timer');
    process.nextTick(note, 'after the timer');
  }, 1);
});
const timers = [setTimeout(() => {}, 1000), setInterval(() => {}, 1000)];
note('waiting');
timers.forEach(clearTimeout);
process.on('exit', () => console.log(log.join('\n')));
