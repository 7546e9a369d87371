// A port learns in a task that the other has closed. That task uses up the turn forced after three overdue timers.
function spin(ms) {
  const end = performance.now() + ms;
  while (performance.now() < end);
}

setTimeout(() => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => console.log('message');
  port2.postMessage(0);
  port2.close();
  setTimeout(() => setTimeout(() => console.log('queued')));
  for (let n = 1; n <= 8; n++) setTimeout(() => console.log('overdue', n), 1);
  spin(3);
}, 330);
