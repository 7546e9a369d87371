'use strict';
// The few command-line flags of Node's that are followed. They come from NODE_OPTIONS, or a worker's `execArgv`.

const { environment } = require('native:process');
const { launch } = require('../../js/main.js');

const FOLLOWED =
  /^--(no-warnings|no-deprecation|throw-deprecation|trace-(warnings|deprecation)|disable-warning=.+|unhandled-rejections=(throw|strict|warn|warn-with-error-code|none))$/;

/** These tune V8, OpenSSL or the wording of stack traces, and a shell may well have them set for every Node. */
const HARMLESS =
  /^--(max-(old|semi)-space-size(-percentage)?=.+|enable-source-maps|trace-uncaught|openssl-legacy-provider|use-(openssl|bundled|system)-ca|tls-.+|max-http-header-size=.+)$/;

/**
 * Splits NODE_OPTIONS, in which a flag's value may also be quoted or follow a space.
 * @param {string} options
 */
const flagsIn = (options) =>
  (options.replace(/(^|\s)(--?[\w-]+)\s+(?=[^\s-])/g, '$1$2=').match(/("[^"]*"|\S)+/g) ?? []).map((flag) =>
    flag.replaceAll('"', '').replace(/^[^=]*/, (name) => name.replaceAll('_', '-')),
  );

const variables = new Map(launch.environment ?? environment());
const inherited = flagsIn(variables.get('NODE_OPTIONS') ?? '');
const flags = [...inherited, ...launch.execArgv];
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
  if (other !== undefined) throw require('../../js/lib/errors.js').unsupported(`Node's flag ${other}`);
}

/** Called from Rust before the program starts, if NODE_OPTIONS is set. */
function checkInheritedFlags() {
  const other = inherited.find((flag) => !isFollowed(flag) && !HARMLESS.test(flag));
  if (other !== undefined) throw require('../../js/lib/errors.js').unsupported(`The flag ${other} in NODE_OPTIONS`);
}

module.exports = { checkFlags, checkInheritedFlags, flagValue, hasFlag };
