'use strict';

const { validateInteger } = require('../validators.js');

const MOST_FRAMES = 200;

/** The script's own frames, innermost first. */
function getCallSites(frameCount = 10) {
  if (typeof frameCount === 'object') return getCallSites();
  validateInteger(frameCount, 'frameCount', 1, MOST_FRAMES);
  const errors = /** @type {any} */ (Error);
  const { prepareStackTrace, stackTraceLimit } = errors;
  /** @type {(error: unknown, sites: any[]) => object[]} */
  const describe = (_, sites) =>
    sites.map((site) => ({
      functionName: site.getFunctionName() ?? '',
      scriptName: site.getFileName(),
      lineNumber: site.getLineNumber(),
      columnNumber: site.getColumnNumber(),
      column: site.getColumnNumber(),
    }));
  Object.assign(errors, { prepareStackTrace: describe, stackTraceLimit: frameCount });
  try {
    return new Error().stack;
  } finally {
    Object.assign(errors, { prepareStackTrace, stackTraceLimit });
  }
}

module.exports = { getCallSites };
