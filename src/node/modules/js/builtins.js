'use strict';
// The modules that come with Node.

/** @type {Record<string, () => any>} */
const loaders = {
  assert: () => require('../../js/lib/assert.js'),
  'assert/strict': () => require('../../js/lib/assert.js').strict,
  async_hooks: () => require('../../js/lib/async_hooks.js'),
  buffer: () => require('../../js/lib/buffer.js'),
  child_process: () => require('../../io/js/child/api.js'),
  console: () => require('../../js/lib/console.js'),
  constants: () => require('../../js/lib/constants.js'),
  crypto: () => require('../../io/js/crypto.js'),
  diagnostics_channel: () => require('../../js/lib/diagnostics_channel.js'),
  domain: () => require('../../js/lib/domain.js').api,
  events: () => require('../../js/lib/events.js'),
  fs: () => require('../../io/js/fs.js'),
  'fs/promises': () => require('../../io/js/fs/promises.js'),
  module: () => require('./module-api.js'),
  net: () => require('../../io/js/net.js'),
  os: () => require('../../js/lib/os.js'),
  path: () => require('../../js/lib/path.js'),
  'path/posix': () => require('../../js/lib/path.js'),
  perf_hooks: () => require('../../js/lib/perf-hooks.js'),
  process: () => require('../../process/js/process.js'),
  querystring: () => require('../../js/lib/querystring.js'),
  readline: () => require('../../js/lib/readline.js'),
  'readline/promises': () => require('../../js/lib/readline.js').promises,
  stream: () => require('../../js/lib/stream.js'),
  'stream/consumers': () => require('../../js/lib/stream/consumers.js'),
  'stream/promises': () => require('../../js/lib/stream/promises.js'),
  string_decoder: () => require('../../js/lib/string_decoder.js'),
  timers: () => require('../../timers/js/api.js'),
  'timers/promises': () => require('../../timers/js/promises.js'),
  tty: () => require('../../io/js/tty.js'),
  url: () => require('../../js/lib/url.js'),
  util: () => require('../../js/lib/util.js'),
  'util/types': () => require('../../js/lib/util.js').types,
  vm: () => require('../../js/lib/vm.js'),
  worker_threads: () => require('../../worker/js/api.js'),
};

/** The modules that load, but whose functions all refuse. */
const PLACEHOLDERS = /^(cluster|dgram|dns|dns\/promises|http|http2|https|tls|v8|zlib)$/;

/** Every name that Node takes without `node:`, so that no package can stand in for one that we lack. */
const NODE_HAS =
  'assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel ' +
  'dns dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os path ' +
  'path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl stream ' +
  'stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url ' +
  'util util/types v8 vm wasi worker_threads zlib';
const NEEDS_PREFIX = ['node:ffi', 'node:sea', 'node:sqlite', 'node:test', 'node:test/reporters'];

/** @param {string} specifier */
const withoutPrefix = (specifier) => (specifier.startsWith('node:') ? specifier.slice(5) : specifier);

/** @param {string} specifier */
function isBuiltin(specifier) {
  const name = withoutPrefix(specifier);
  return (!name.includes(' ') && ` ${NODE_HAS} `.includes(` ${name} `)) || NEEDS_PREFIX.includes(specifier);
}

/**
 * Whether the specifier can only mean a built-in module, known or not.
 * @param {string} specifier
 */
const namesBuiltin = (specifier) => specifier.startsWith('node:') || isBuiltin(specifier);

/** @param {string} specifier */
function loadBuiltin(specifier) {
  const name = withoutPrefix(specifier);
  if (Object.hasOwn(loaders, name)) return loaders[name]();
  if (specifier === 'node:test') return require('../../js/test/api.js');
  if (PLACEHOLDERS.test(name)) return require('./placeholders.js').placeholder(name);
  const { coded, unsupported } = require('../../js/lib/errors.js');
  if (isBuiltin(specifier)) throw unsupported(`The module '${name}'`);
  throw coded(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${specifier}`);
}

const builtinNames = () => Object.keys(loaders);

module.exports = { builtinNames, isBuiltin, loadBuiltin, namesBuiltin };
