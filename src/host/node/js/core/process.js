'use strict';
// The `process` object. Most scripts touch it, so all but the cheapest parts load on first use.

const { nextTick, version } = require('native:node');
const native = require('native:process');
const EventEmitter = require('../lib/events.js');
const { exit, setExitCode, setUncaughtExceptionCaptureCallback, state } = require('./exit.js');

const VERSIONS = {
  26: { node: '26.10.0', uv: '1.52.1', v8: '14.6.202.34-node.34' },
  10: { node: '10.22.0', uv: '1.34.2', v8: '6.8.275.32-node.57' },
};
const isMainThread = native.threadId === 0;

const errors = () => require('../lib/errors.js');
const signals = () => require('./signals.js');
const stdio = () => require('../io/stdio.js');
const usage = () => require('./process-usage.js');
const refused = (/** @type {string} */ name) => require('./refused.js').refused(name);
const warnings = () => require('./warnings.js');

/** @type {any} */
const process = new { process: class extends EventEmitter {} }.process();
Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true });
state.process = process;

/** Whatever is assigned to it becomes a string. */
function makeEnvironment() {
  return new Proxy(Object.fromEntries(require('./main.js').launch.environment ?? native.environment()), {
    set: (variables, name, value) => Reflect.set(variables, `${/** @type {string} */ (name)}`, `${value}`),
  });
}

function cwd() {
  const directory = native.cwd();
  if (directory !== undefined) return directory;
  throw require('./faults.js').systemError('uv_cwd', require('../lib/os-constants.js').errno.ENOENT);
}

/** @param {string} directory */
function chdir(directory) {
  if (!isMainThread) {
    throw errors().coded(TypeError, 'ERR_WORKER_UNSUPPORTED_OPERATION', 'process.chdir() is not supported in workers');
  }
  require('../lib/validators.js').validateString(directory, 'directory');
  const failure = native.chdir(directory);
  if (failure !== 0) throw require('./faults.js').systemError('chdir', failure, directory);
}

/** @param {number | string} [mask] */
function umask(mask) {
  if (mask !== undefined && !isMainThread) {
    const message = 'Setting process.umask() is not supported in workers';
    throw errors().coded(TypeError, 'ERR_WORKER_UNSUPPORTED_OPERATION', message);
  }
  const before = native.umask(mask === undefined ? mask : require('../io/fs/arguments.js').toMode(mask) & 0o777);
  if (before === undefined) throw errors().unsupported('Changing the umask of a sandbox');
  return before;
}

/** @param {string} id */
function getBuiltinModule(id) {
  require('../lib/validators.js').validateString(id, 'id');
  const { isBuiltin, loadBuiltin } = require('./builtins.js');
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
  argv0: 'node',
  execArgv: [],
  nextTick,
  exit,
  reallyExit: (/** @type {number} */ code) => native.exit(code | 0),
  cwd,
  chdir,
  getuid: () => native.identity()[0],
  getgid: () => native.identity()[1],
  geteuid: () => native.identity()[2],
  getegid: () => native.identity()[3],
  getActiveResourcesInfo: native.activeResources,
  getBuiltinModule,
  setUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback: () => state.capture !== null,
  ref: (/** @type {any} */ target) => void (target?.[Symbol.for('nodejs.ref')] ?? target?.ref)?.call(target),
  unref: (/** @type {any} */ target) => void (target?.[Symbol.for('nodejs.unref')] ?? target?.unref)?.call(target),
});

Object.defineProperties(process, {
  exitCode: { get: () => state.exitCode, set: setExitCode, enumerable: true },
  _exiting: { get: () => state.exiting, enumerable: true, configurable: true },
});

/** @type {Record<string, () => unknown>} */
const lazy = {
  argv: () => [process.execPath, ...require('./main.js').launch.argv],
  execPath: native.executable,
  ppid: native.parentPid,
  env: makeEnvironment,
  mainModule: () => require('./commonjs.js').getMainModule(),
  stdout: () => stdio().stdout(),
  stderr: () => stdio().stderr(),
  stdin: () => stdio().stdin(),
  emitWarning: () => warnings().emitWarning,
  kill: () => signals().kill,
  abort: () => () => native.exit(134),
  hrtime: () => usage().hrtime,
  uptime: () => usage().uptime,
  memoryUsage: () => usage().memoryUsage,
  cpuUsage: () => usage().cpuUsage,
  binding: () => refused('process.binding'),
  dlopen: () => refused('process.dlopen'),
  resourceUsage: () => refused('process.resourceUsage'),
  setuid: () => refused('process.setuid'),
  umask: () => umask,
};

for (const name in lazy) {
  const set = (/** @type {unknown} */ value) => Object.defineProperty(process, name, { value, writable: true })[name];
  Object.defineProperty(process, name, { get: () => set(lazy[name]()), set, enumerable: true, configurable: true });
}

/** @param {unknown} name */
const maybeSignal = (name) => isMainThread && typeof name === 'string' && name.startsWith('SIG');

process.on('warning', (/** @type {unknown} */ warning) => warnings().printWarning(warning));
process.on('removeListener', (/** @type {string} */ name) => maybeSignal(name) && signals().stopListening(name));
process.on('newListener', (/** @type {string} */ name) => maybeSignal(name) && signals().startListening(name));

module.exports = process;
