// A page's milestones stand for marks once they are reached, and no mark may take their names.
function attempt(name, steps) {
  try {
    console.log(name, steps());
  } catch (error) {
    console.log(name, error.name);
  }
}
attempt('reserved', () => performance.mark('loadEventEnd'));
attempt('not yet', () => performance.measure('m', 'loadEventStart'));
attempt('from the start', () => performance.measure('m', 'navigationStart').startTime);
attempt('only a detail', () => performance.measure('m', { detail: 1 }));
attempt('options and a mark', () => performance.measure('m', { start: 1 }, 'navigationStart'));
attempt('a number names a mark', () => performance.measure('m', 5));
attempt('end and duration', () => performance.measure('m', { end: 5, duration: 2 }).startTime);

const observer = new PerformanceObserver((list, _, options) => console.log(list.getEntries().length, JSON.stringify(options)));
attempt('not a list', () => observer.observe({ entryTypes: 'mark' }));
observer.observe({ type: 'mark' });
attempt('another style', () => observer.observe({ entryTypes: ['mark'] }));

onload = () => {
  const { domInteractive, loadEventEnd, loadEventStart, navigationStart } = performance.timing;
  console.log(navigationStart <= domInteractive && domInteractive <= loadEventStart, loadEventEnd);
  performance.mark('loaded');
};
