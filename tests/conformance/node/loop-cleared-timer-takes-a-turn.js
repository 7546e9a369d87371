// On Node 10, clearing a list's last timer closes a handle. That takes a turn, in which an unreferenced timer runs.
function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() <= end);
}
setTimeout(() => console.log('unreferenced timer'), 1).unref();
spin(30);
clearTimeout(setTimeout(() => {}, 1000));
process.on('exit', () => console.log('exit'));
