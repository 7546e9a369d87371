// The first line that Node prints takes it more than a millisecond, so the timer is due when the loop starts.
setTimeout(() => console.log('timeout'), 0);
setImmediate(() => console.log('immediate'));
console.log('script end');
