// A page has one navigation entry, whose times fill in as it loads.
const { href } = location;
history.pushState(null, '', 'other');
const entries = performance.getEntriesByType('navigation');
const [entry] = entries;
console.log(entries.length, entry instanceof PerformanceNavigationTiming, entry === performance.getEntries()[0]);
console.log(entry.name === href, entry.entryType, entry.type, entry.startTime, entry.redirectCount);

function show(when) {
  const times = ['domInteractive', 'domContentLoadedEventEnd', 'loadEventStart', 'loadEventEnd', 'duration'];
  console.log(`${when}: ${times.filter((name) => entry[name] > 0 && entry.toJSON()[name] === entry[name])}`);
}
show('parsing');
onload = () => {
  show('load');
  setTimeout(show, 0, 'loaded');
};
