// A started port hears of the other's closing in a task. Closed or transferred itself, it leaves only cancelled tasks,
// which share one turn. Each line shows how many overdue timers ran before a task that was queued just afterwards.
function spin(ms) {
  const end = performance.now() + ms;
  while (performance.now() < end);
}

const scenarios = {
  'nothing': (a) => a.start(),
  'the other closes': (a, b) => (a.start(), b.close()),
  'the other closes, never started': (a, b) => b.close(),
  'started after the other closed': (a, b) => (b.close(), a.start()),
  'closes': (a) => (a.start(), a.close()),
  'closes twice': (a) => (a.start(), a.close(), a.close()),
  'closes with a message waiting': (a, b) => (a.start(), b.postMessage(0), a.close()),
  'closes after the other': (a, b) => (a.start(), b.close(), a.close()),
  'both started, one closes': (a, b) => (a.start(), b.start(), a.close()),
  'both started, both close': (a, b) => (a.start(), b.start(), a.close(), b.close()),
  'transferred': (a) => (a.start(), kept.push(structuredClone(a, { transfer: [a] }))),
};
const kept = [];

Object.entries(scenarios).forEach(([name, act], index) => {
  const { port1, port2 } = new MessageChannel();
  kept.push(port1, port2);
  setTimeout(() => {
    let overdue = 0;
    setTimeout(() => {
      act(port1, port2);
      setTimeout(() => console.log(name, overdue));
    });
    for (let n = 0; n < 12; n++) setTimeout(() => overdue++, 1);
    spin(3);
  }, 330 + 50 * index);
});
