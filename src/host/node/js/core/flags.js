'use strict';
// The few command-line flags of Node's that are followed. They come from NODE_OPTIONS, or a worker's `execArgv`.

const { environment } = require('native:process');
const { launch } = require('./main.js');

const FOLLOWED =
  /^--(no-warnings|no-deprecation|throw-deprecation|trace-(warnings|deprecation)|disable-warning=.+|unhandled-rejections=(throw|strict|warn|warn-with-error-code|none))$/;

const variables = new Map(launch.environment ?? environment());
const flags = [...(variables.get('NODE_OPTIONS')?.split(' ') ?? []), ...launch.execArgv];
if (variables.get('NODE_NO_WARNINGS') === '1') flags.push('--no-warnings');

/** @param {string} flag */
const isFollowed = (flag) => FOLLOWED.test(flag);

/** @param {string} flag */
const hasFlag = (flag) => flags.includes(flag);

/** @param {string} name */
const flagValue = (name) =>
  flags.findLast((flag) => flag.startsWith(`${name}=`) && isFollowed(flag))?.slice(name.length + 1);

/**
 * Checks the flags for a worker or a child.
 * @param {unknown[]} given
 */
function checkFlags(given) {
  const other = given.map(String).find((flag) => !isFollowed(flag));
  if (other !== undefined) throw require('../lib/errors.js').unsupported(`Node's flag ${other}`);
}

module.exports = { checkFlags, flagValue, hasFlag };
