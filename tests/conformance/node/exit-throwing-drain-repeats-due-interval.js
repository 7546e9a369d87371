// Each time that a list's drain throws, Node 10 tries the list again, at the present time. An interval that has fallen
// due by then runs before the rest of the drain.
function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() <= end);
}
process.on('uncaughtException', (error) => {
  console.log('caught', error.message);
  spin(2);
});
process.on('unhandledRejection', (error) => {
  throw error;
});
let beats = 0;
const interval = setInterval(() => {
  console.log('beat', ++beats);
  if (beats === 1) for (const name of ['first', 'second', 'third']) Promise.reject(new Error(name));
  if (beats === 3) clearInterval(interval);
}, 1);
