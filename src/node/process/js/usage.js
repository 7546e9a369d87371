'use strict';
// What `process` tells of time, memory and the processor.

const native = require('native:process');

const SECOND = 1e9;

/** @param {unknown} [earlier] */
function hrtime(earlier) {
  let time = native.clock();
  if (earlier !== undefined) {
    const { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } = require('../../js/lib/errors.js');
    if (!Array.isArray(earlier)) throw ERR_INVALID_ARG_TYPE('time', 'Array', earlier);
    if (earlier.length !== 2) throw ERR_OUT_OF_RANGE('time', '2', earlier.length);
    time -= earlier[0] * SECOND + earlier[1];
  }
  const seconds = Math.floor(time / SECOND);
  return [seconds, time - seconds * SECOND];
}
hrtime.bigint = () => BigInt(native.clock());

const uptime = () => native.clock() / SECOND;

function memoryUsage() {
  const [rss, heap] = native.memory();
  // The engine keeps buffers on its own heap, so nothing is external.
  return { rss, heapTotal: heap, heapUsed: heap, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => native.memory()[0];

/** @param {{ user: number, system: number }} [earlier] */
function cpuUsage(earlier = { user: 0, system: 0 }) {
  const { validateNumber, validateObject } = require('../../js/lib/validators.js');
  validateObject(earlier, 'prevValue');
  for (const [name, time] of Object.entries({ user: earlier.user, system: earlier.system })) {
    validateNumber(time, `prevValue.${name}`);
    if (time >= 0 && time <= Number.MAX_SAFE_INTEGER) continue;
    const message = `The property 'prevValue.${name}' is invalid. Received ${time}`;
    throw require('../../js/lib/errors.js').coded(RangeError, 'ERR_INVALID_ARG_VALUE', message);
  }
  const [user, system] = native.cpuTime();
  return { user: user - earlier.user, system: system - earlier.system };
}

module.exports = { cpuUsage, hrtime, memoryUsage, uptime };
