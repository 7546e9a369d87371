'use strict';
// Node's `child_process`. Many scripts load it and never call it, so its parts load on first use.

const launching = () => require('./launch.js');
const errors = () => require('../../../js/lib/errors.js');

const MAX_BUFFER = 1024 * 1024;

/** @type {(file: string, args?: any, options?: any) => any} */
function spawn(file, args, options) {
  return require('./child-process.js').ChildProcess.start(file, ...launching().optionalArguments(args, options));
}

/** @type {(script: any, args?: any, options?: any) => any} */
function fork(script, args, options) {
  const process = require('../../../process/js/process.js');
  [args, options] = launching().optionalArguments(args, options);
  const path = script?.href ? require('../../../js/lib/url.js').fileURLToPath(script) : script;
  require('../../../js/lib/validators.js').validateString(path, 'modulePath');
  const { execPath = process.execPath, execArgv = process.execArgv, silent, stdio: given } = options;
  const stdio = Array.isArray(given)
    ? given
    : [...launching().stdioList(given ?? (silent ? 'pipe' : 'inherit')), 'ipc'];
  if (!stdio.includes('ipc')) {
    const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw errors().coded(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', message);
  }
  return spawn(execPath, [...execArgv, path, ...args], { ...options, stdio, shell: false });
}

/** @param {unknown} encoding */
const isText = (encoding) => require('../../../js/lib/buffer.js').Buffer.isEncoding(encoding);

/** @type {(bytes: any, encoding: unknown) => any} */
const decoded = (bytes, encoding) => (isText(encoding) ? bytes.toString(encoding) : bytes);

/** @type {(command: string, stderr: any) => string} */
const failureMessage = (command, stderr) => `Command failed: ${command}\n${stderr ?? ''}`;

/**
 * Keeps the first `limit` bytes of a stream. Returns the way to get them.
 * @type {(stream: any, limit: number, onOverflow: () => void) => () => any}
 */
function collect(stream, limit, onOverflow) {
  const { Buffer } = require('../../../js/lib/buffer.js');
  /** @type {Uint8Array[]} */
  const chunks = [];
  let length = 0;
  stream.on('data', (/** @type {any} */ chunk) => {
    chunks.push(Buffer.from(chunk, stream.readableEncoding ?? undefined));
    if ((length += chunks[chunks.length - 1].length) > limit) onOverflow();
  });
  return () => decoded(Buffer.concat(chunks, Math.min(length, limit)), stream.readableEncoding);
}

/** @type {(file: string, ...rest: any[]) => any} */
function execFile(file, ...rest) {
  const callback = rest.find((argument) => typeof argument === 'function');
  const [first, second] = rest.filter((argument) => argument !== callback);
  const [args, { encoding = 'utf8', maxBuffer = MAX_BUFFER, ...options }] = launching().optionalArguments(
    first,
    second,
  );
  const child = spawn(file, args, { ...options, stdio: 'pipe' });
  /** @type {Error | undefined} */
  let failure;
  const outputs = ['stdout', 'stderr'].map((name) => {
    if (isText(encoding)) child[name].setEncoding(encoding);
    return collect(child[name], maxBuffer, () => {
      failure ??= errors().coded(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`);
      child[name].destroy();
      child.kill(options.killSignal);
    });
  });
  child.on('error', (/** @type {Error} */ error) => (failure ??= error));
  child.on('close', (/** @type {number | null} */ code, /** @type {string | null} */ signal) => {
    const [[stdout, stderr], cmd] = [outputs.map((take) => take()), [file, ...args].join(' ')];
    if (code !== 0)
      failure ??= Object.assign(new Error(failureMessage(cmd, stderr)), { code, killed: child.killed, signal });
    callback?.(failure ? Object.assign(failure, { cmd }) : null, stdout, stderr);
  });
  return child;
}

/** @type {(command: string, options?: any, callback?: Function) => any} */
function exec(command, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  return execFile(command, { ...options, shell: options?.shell || true }, callback ?? (() => {}));
}

for (const start of /** @type {Function[]} */ ([exec, execFile])) {
  /** @param {unknown[]} args */
  const promised = (...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @type {(error: Error | null, stdout: unknown, stderr: unknown) => void} */
    const settle = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: start(...args, settle) });
  };
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), { value: promised });
}

/** @type {(file: string, args?: any, options?: any) => any} */
function spawnSync(file, args, options) {
  const { ending, launchError, optionalArguments, signalNumber, toLaunch } = launching();
  [args, options] = optionalArguments(args, options);
  const launch = toLaunch(file, args, options);
  const { encoding, input, killSignal, maxBuffer = MAX_BUFFER, timeout } = options;
  if (input !== undefined && input !== null) launch.stdio[0] = 'pipe';
  const limits = { timeout: timeout || Infinity, maxBuffer, signal: signalNumber(killSignal) };
  const result = require('native:children').run(
    launch,
    require('../bytes.js').toData(input ?? '', 'utf8', 'options.input'),
    limits,
  );
  if (!Array.isArray(result)) {
    const error = launchError(result, 'spawnSync', launch);
    return { error, status: null, signal: null, output: null, pid: 0, stdout: undefined, stderr: undefined };
  }
  const [pid, code, cause, buffers, failure] = result;
  const [status, signal] = ending(code, cause);
  const output = buffers.map((bytes, at) => (at > 0 && launch.stdio[at] === 'pipe' ? decoded(bytes, encoding) : null));
  const error = failure && { error: launchError(failure, 'spawnSync', launch) };
  return { ...error, status, signal, output, pid, stdout: output[1], stderr: output[2] };
}

/** @type {(file: string, args?: any, options?: any) => any} */
function execFileSync(file, args, options) {
  [args, options] = launching().optionalArguments(args, options);
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length > 0)
    require('../../../process/js/process.js').stderr.write(result.stderr);
  if (result.status === 0 && !result.error) return result.stdout;
  const message = failureMessage([file, ...args].join(' '), result.stderr);
  throw Object.assign(result.error ?? new Error(result.stderr?.length > 0 ? message : message.slice(0, -1)), result);
}

/** @type {(command: string, options?: any) => any} */
const execSync = (command, options) => execFileSync(command, { ...options, shell: options?.shell || true });

module.exports = {
  get ChildProcess() {
    return require('./child-process.js').ChildProcess;
  },
  exec,
  execFile,
  execFileSync,
  execSync,
  fork,
  spawn,
  spawnSync,
};
