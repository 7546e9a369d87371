// A timed function tells observers of each call, and a histogram sums up what it is given.
const { PerformanceObserver, createHistogram, performance } = require('perf_hooks');

const observer = new PerformanceObserver((list) => {
  for (const { name, entryType, detail } of list.getEntries()) console.log(name, entryType, detail);
  observer.disconnect();
});
observer.observe({ entryTypes: ['function'] });
const add = (a, b) => a + b;
console.log(performance.timerify(add)(1, 2), performance.getEntries().length, performance.nodeTiming.loopStart);

const histogram = createHistogram();
for (const value of [1, 2, 3, 4, 90n]) histogram.record(value);
const { count, min, max, mean, stddev } = histogram;
console.log(count, min, max, mean, stddev.toFixed(3), histogram.percentile(50), histogram.percentile(80));
