// Marks and measures, and the task that tells their observers.
new PerformanceObserver((list) => console.log('observed', list.getEntries().map(({ name }) => name).join()))
  .observe({ entryTypes: ['measure'] });
performance.mark('end', { startTime: 30 });
performance.mark('start', { startTime: 10, detail: { step: 1 } });
for (const measure of [performance.measure('whole', 'start', 'end'), performance.measure('tail', { end: 'end', duration: 5 })]) {
  console.log(measure.name, measure.startTime, measure.duration, measure.detail);
}
console.log(performance.getEntriesByType('mark').map(({ name }) => name).join(), performance.getEntriesByName('start')[0].detail.step);
performance.clearMarks('start');
console.log(performance.getEntriesByType('mark').length, /^[\da-f]{8}-[\da-f]{4}-4/.test(crypto.randomUUID()));
setTimeout(() => console.log('timer'));
queueMicrotask(() => console.log('microtask'));
