// What a test suite's helpers lean on: call sites, the umask, listener lists and the scheduler's checks.
const { getEventListeners } = require('events');
const { scheduler, setTimeout: sleep } = require('timers/promises');
const { getCallSites } = require('util');

function caller() {
  const sites = getCallSites(2);
  return sites.map(({ functionName, scriptName, lineNumber }) => [functionName, scriptName === __filename, lineNumber]);
}
console.log(caller(), Error.stackTraceLimit, typeof new Error().stack);

const before = process.umask('027');
console.log(process.umask().toString(8), process.umask(before).toString(8), process.umask() === before);

for (const misuse of [() => new scheduler.constructor(), () => scheduler.yield.call({}), () => getCallSites(0)]) {
  try {
    misuse();
  } catch (error) {
    console.log(error.code);
  }
}

const { signal } = new AbortController();
sleep(1, null, { signal }).then(() => console.log('after', getEventListeners(signal, 'abort').length));
console.log('before', getEventListeners(signal, 'abort').length);
