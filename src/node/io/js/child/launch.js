'use strict';
// From the arguments of `spawn` and its kin to what the system is asked to start.

const native = require('native:children');
const { version } = require('native:node');
const process = require('../../../process/js/process.js');
const { ERR_INVALID_ARG_VALUE, coded, unsupported } = require('../../../js/lib/errors.js');
const { validateArray, validateObject, validateString } = require('../../../js/lib/validators.js');

/** @import { Launch } from 'native:children' */

/** @type {Record<string, any>} */
const { signals } = require('../../../js/lib/os-constants.js');

/** @param {any} signal A name or a number. */
function signalNumber(signal = 'SIGTERM') {
  const number = Number.isInteger(signal) ? signal : signals[String(signal).toUpperCase()];
  if (number === undefined) throw coded(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  return number;
}

/**
 * How a child ended.
 * @type {(code: number | undefined, signal: number | undefined) => [number | null, string | null]}
 */
function ending(code, signal) {
  if (signal === undefined) return [code ?? null, null];
  return [null, Object.keys(signals).find((name) => signals[name] === signal) ?? null];
}

/**
 * Sorts out `(args?, options?)`.
 * @type {(args: any, options: any) => [args: string[], options: Record<string, any>]}
 */
function optionalArguments(args, options) {
  if (typeof args === 'object' && args !== null && !Array.isArray(args)) [args, options] = [[], args];
  validateArray(args ?? [], 'args');
  validateObject(options ?? {}, 'options');
  return [Array.from(args ?? [], String), options ?? {}];
}

/** @type {(given: any, number: number) => string} */
function descriptorFor(given, number) {
  if (given === 'ipc' && number < 3) throw unsupported('A channel in the place of a standard stream');
  const kind = given?.fd ?? given ?? (number < 3 ? 'pipe' : 'ignore');
  if (kind === 'pipe' || kind === 'overlapped' || kind === 'ipc') return 'pipe';
  if (kind === 'ignore') return kind;
  const source = kind === 'inherit' ? number : kind;
  if (typeof source === 'string') throw ERR_INVALID_ARG_VALUE('stdio', given);
  if (![0, 1, 2].includes(source)) throw unsupported('Giving a child a stream other than stdin, stdout or stderr');
  return String(source);
}

/** @param {any} stdio */
const stdioList = (stdio = 'pipe') =>
  Array.isArray(stdio)
    ? Array.from({ length: Math.max(stdio.length, 3) }, (_, at) => stdio[at])
    : [stdio, stdio, stdio];

/**
 * Inherited properties count too.
 * @param {Record<string, unknown>} given
 */
function variablesOf(given) {
  /** @type {Record<string, string>} */
  const variables = {};
  for (const name in given) if (given[name] !== undefined) variables[name] = `${given[name]}`;
  return variables;
}

/** @type {(path: string, cwd: string) => string} */
function findScript(path, cwd) {
  const { findFile } = require('../../../modules/js/commonjs.js');
  try {
    return findFile(require('../../../js/lib/path.js').resolve(cwd, path)) ?? path;
  } catch {
    return path; // The child reports it.
  }
}

/**
 * Turns Node's command line into renderloop's. Flags travel in NODE_OPTIONS.
 * @type {(args: string[], cwd: string, env: Record<string, string>) => Pick<Launch, 'args' | 'script'>}
 */
function asRenderloop(args, cwd, env) {
  if (!native.spawnsSelf) throw unsupported('Starting process.execPath from a program that embeds the library');
  const at = [...args, '-'].findIndex((arg) => /^([^-]|-$|-(e|p|pe|-eval|-print)$)/.test(arg));
  const [first = '-', ...rest] = args.slice(at);
  require('../../../process/js/flags.js').checkFlags(args.slice(0, at));
  if (at > 0) env.NODE_OPTIONS = [env.NODE_OPTIONS, ...args.slice(0, at)].join(' ').trim();

  let program = first === '-' ? first : findScript(first, cwd);
  let script = first === '-' ? '[stdin]' : require('../../../js/lib/path.js').basename(program);
  if (/^-./.test(first)) {
    script = '[eval]';
    const code = rest.shift() ?? '';
    program = `--eval=${first.includes('p') ? `console.log((0, eval)(${JSON.stringify(code)}))` : code}`;
  }
  return { args: ['run', '--host', version === 10 ? 'node10' : 'node', program, '--', ...rest], script };
}

/**
 * @param {string} file
 * @param {string[]} args
 * @param {Record<string, any>} options
 * @returns {Launch & { shown: string[] }} `shown` is the command as the script knows it.
 */
function toLaunch(file, args, options) {
  if (!native.askLeave()) throw unsupported('Starting a process in a sandbox');
  validateString(file, 'file');
  if (file === '') throw ERR_INVALID_ARG_VALUE('file', file, 'cannot be empty');
  const flawed = [file, ...args].find((text) => text.includes('\0'));
  if (flawed !== undefined) throw ERR_INVALID_ARG_VALUE('args', flawed, 'must be a string without null bytes');
  if ((options.uid ?? options.gid) !== undefined) throw unsupported("A child's uid or gid");
  if (options.serialization === 'advanced') throw unsupported("A child's advanced serialization");
  if (options.shell) {
    [file, args] = [options.shell === true ? '/bin/sh' : options.shell, ['-c', [file, ...args].join(' ')]];
  }

  const folder = options.cwd?.href ? require('../../../js/lib/url.js').fileURLToPath(options.cwd) : options.cwd;
  const cwd = require('../../../js/lib/path.js').resolve(folder || '.');
  const stdio = stdioList(options.stdio);
  const env = variablesOf(options.env ?? process.env);
  if (stdio.includes('ipc')) env.NODE_CHANNEL_FD = String(stdio.indexOf('ipc'));
  const argv0 = options.argv0 ?? file;
  return {
    file,
    argv0,
    ...(file === process.execPath ? asRenderloop(args, cwd, env) : { args, script: undefined }),
    cwd,
    env: Object.entries(env),
    detached: Boolean(options.detached),
    stdio: stdio.map(descriptorFor),
    shown: [argv0, ...args],
  };
}

/** @type {(failure: SystemFailure, call: string, launch: ReturnType<typeof toLaunch>) => Error} */
function launchError({ errno, code }, call, { file, shown }) {
  const syscall = `${call} ${file}`;
  return Object.assign(new Error(`${syscall} ${code}`), {
    errno,
    code,
    syscall,
    path: file,
    spawnargs: shown.slice(1),
  });
}

module.exports = { ending, launchError, optionalArguments, signalNumber, stdioList, toLaunch };
