'use strict';
// The `process` object. Most scripts touch it, so all but the cheapest parts load on first use.

const { nextTick, version } = require('native:node');
const native = require('native:process');
const EventEmitter = require('../../js/lib/events.js');
const { defineLazily } = require('../../js/lib/lazy.js');
const ending = require('../../js/exit.js');

const { state } = ending;

const VERSIONS = {
  26: { node: '26.10.0', uv: '1.52.1', v8: '14.6.202.34-node.34' },
  10: { node: '10.22.0', uv: '1.34.2', v8: '6.8.275.32-node.57' },
};
const isMainThread = native.threadId === 0;

const errors = () => require('../../js/lib/errors.js');
const signals = () => require('./signals.js');
const stdio = () => require('../../io/js/stdio.js');
const usage = () => require('./usage.js');
const refused = (/** @type {string} */ name) => require('../../js/lib/refused.js').refused(name);
const warnings = () => require('./warnings.js');

/** @type {any} */
const process = new { process: class extends EventEmitter {} }.process();
Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true });
state.process = process;

/** @param {string} action */
function refuseInWorker(action) {
  if (isMainThread) return;
  throw errors().coded(TypeError, 'ERR_WORKER_UNSUPPORTED_OPERATION', `${action} is not supported in workers`);
}

function abort() {
  refuseInWorker('process.abort()');
  native.abort();
}

function cwd() {
  const directory = native.cwd();
  if (directory !== undefined) return directory;
  throw require('../../js/faults.js').systemError('uv_cwd', require('../../js/lib/os-constants.js').errno.ENOENT);
}

/** @param {string} directory */
function chdir(directory) {
  refuseInWorker('process.chdir()');
  require('../../js/lib/validators.js').validateString(directory, 'directory');
  const failure = native.chdir(directory);
  if (failure !== 0) throw require('../../js/faults.js').systemError('chdir', failure, directory);
}

/** @param {number | string} [mask] */
function umask(mask) {
  if (mask !== undefined) refuseInWorker('Setting process.umask()');
  const before = native.umask(mask === undefined ? mask : require('../../io/js/fs/arguments.js').toMode(mask) & 0o777);
  if (before === undefined) throw errors().unsupported('Changing the umask of a sandbox');
  return before;
}

/** @param {unknown[]} values */
function rawDebug(...values) {
  require('native:engine').write(2, `${require('../../../web/js/format.js').format(...values)}\n`);
}

/** @param {string} id */
function getBuiltinModule(id) {
  require('../../js/lib/validators.js').validateString(id, 'id');
  const { isBuiltin, loadBuiltin } = require('../../modules/js/builtins.js');
  return isBuiltin(id) ? loadBuiltin(id) : undefined;
}

Object.assign(process, {
  title: 'node',
  version: `v${VERSIONS[version].node}`,
  versions: VERSIONS[version],
  release: { name: 'node' },
  features: { uv: true, require_module: true, typescript: false, inspector: false, tls: false },
  config: { variables: {} },
  arch: native.arch,
  platform: native.platform,
  pid: native.pid,
  domain: null,
  argv0: 'node',
  nextTick,
  exit: ending.exit,
  _fatalException: ending.handleUncaught,
  reallyExit: (/** @type {number} */ code) => native.exit(code | 0),
  cwd,
  chdir,
  getuid: () => native.identity()[0],
  getgid: () => native.identity()[1],
  geteuid: () => native.identity()[2],
  getegid: () => native.identity()[3],
  getActiveResourcesInfo: native.activeResources,
  getBuiltinModule,
  addUncaughtExceptionCaptureCallback: ending.addUncaughtExceptionCaptureCallback,
  setUncaughtExceptionCaptureCallback: ending.setUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback: () => state.capture !== null,
  ref: (/** @type {any} */ target) => void (target?.[Symbol.for('nodejs.ref')] ?? target?.ref)?.call(target),
  unref: (/** @type {any} */ target) => void (target?.[Symbol.for('nodejs.unref')] ?? target?.unref)?.call(target),
});

Object.defineProperties(process, {
  exitCode: { get: () => state.exitCode, set: ending.setExitCode, enumerable: true },
  _exiting: { get: () => state.exiting, enumerable: true, configurable: true },
});

defineLazily(process, {
  argv: () => [process.execPath, ...require('../../js/main.js').launch.argv],
  execPath: native.executable,
  ppid: native.parentPid,
  env: () => require('./environment.js').env,
  execArgv: () => require('../../js/main.js').launch.execArgv,
  mainModule: () => require('../../modules/js/commonjs.js').getMainModule(),
  stdout: () => stdio().stdout(),
  stderr: () => stdio().stderr(),
  stdin: () => stdio().stdin(),
  emitWarning: () => warnings().emitWarning,
  kill: () => signals().kill,
  abort: () => abort,
  hrtime: () => usage().hrtime,
  uptime: () => usage().uptime,
  memoryUsage: () => usage().memoryUsage,
  cpuUsage: () => usage().cpuUsage,
  binding: () => refused('process.binding'),
  dlopen: () => refused('process.dlopen'),
  resourceUsage: () => refused('process.resourceUsage'),
  setuid: () => refused('process.setuid'),
  umask: () => umask,
  openStdin: () => () => process.stdin.resume(),
  _rawDebug: () => rawDebug,
});

/** @param {unknown} name */
const maybeSignal = (name) => isMainThread && typeof name === 'string' && name.startsWith('SIG');

process.on('warning', (/** @type {unknown} */ warning) => warnings().printWarning(warning));
process.on('removeListener', (/** @type {string} */ name) => maybeSignal(name) && signals().stopListening(name));
process.on('newListener', (/** @type {string} */ name) => maybeSignal(name) && signals().startListening(name));

module.exports = process;

if (native.hasChannel && isMainThread) require('../../io/js/child/channel.js').connectToParent(process);
