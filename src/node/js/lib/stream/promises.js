'use strict';
// Node's `stream/promises`.

const { finished: watch } = require('./finished.js');
const { isStream } = require('./status.js');
const { isIterable, runPipeline } = require('./pipeline.js');

/** @param {any[]} args the stages, then perhaps options */
function pipeline(...args) {
  return new Promise((resolve, reject) => {
    const last = args.at(-1);
    const options = typeof last === 'object' && !isStream(last) && !isIterable(last) ? args.pop() : undefined;
    runPipeline(args, (error, value) => (error ? reject(error) : resolve(value)), options);
  });
}

/** @type {(stream: unknown, options?: { cleanup?: boolean }) => Promise<void>} */
function finished(stream, options) {
  return new Promise((resolve, reject) => {
    const stop = watch(stream, options, (/** @type {unknown} */ error) => {
      if (options?.cleanup) stop();
      if (error) reject(error);
      else resolve();
    });
  });
}

module.exports = { finished, pipeline };
