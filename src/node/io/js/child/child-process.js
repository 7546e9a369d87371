'use strict';
// A child that runs beside the script.

const { carry } = require('native:async_context');
const native = require('native:children');
const { clearTimeout, nextTick, resource, setTimeout } = require('native:node');
const { kill } = require('native:process');
const { unsupported } = require('../../../js/lib/errors.js');
const EventEmitter = require('../../../js/lib/events.js');
const { attachChannel, socketFor } = require('./channel.js');
const { ending, launchError, signalNumber, stdioList, toLaunch } = require('./launch.js');

/** @import { Relative } from 'native:children' */

class ChildProcess extends EventEmitter {
  /** @type {number | undefined} */
  pid;
  /** @type {number | null} */
  exitCode = null;
  /** @type {string | null} */
  signalCode = null;
  killed = false;
  connected = false;
  /** @type {any[]} */
  stdio = [];
  /** @type {import('native:node').Resource | undefined} Set while the child runs. */
  #resource;
  /** The child, and the pipes that it writes to. */
  #unclosed = 1;

  /** @type {(file: string, args: string[], options: Record<string, any>) => ChildProcess} */
  static start(file, args, options) {
    const launch = toLaunch(file, args, options);
    if (options.timeout > 0 && native.isClockVirtual) throw unsupported("A child's timeout on the virtual clock");
    const child = Object.assign(new ChildProcess(), { spawnfile: launch.file, spawnargs: launch.shown });
    const started = native.spawn(
      launch,
      carry((code, signal) => child.#end(...ending(code, signal))),
    );
    if (Array.isArray(started)) {
      child.#begin(...started, stdioList(options.stdio).indexOf('ipc'));
      child.#limit(options);
    } else {
      child.#failToBegin(launchError(started, 'spawn', launch), launch.stdio);
    }
    return child;
  }

  /** @type {(pid: number, pipes: (number | undefined)[], relative: Relative, channel: number) => void} */
  #begin(pid, pipes, relative, channel) {
    this.pid = pid;
    this.#resource = resource('ProcessWrap');
    this.#adopt(
      pipes.map((id, at) =>
        id === undefined ? null : socketFor(id, { readable: at > 0, writable: at !== 1 && at !== 2 }),
      ),
    );
    for (const socket of this.stdio.slice(1)) socket?.read(0);
    if (channel >= 0) attachChannel(this, this.stdio.splice(channel, 1, null)[0], relative);
    nextTick(() => this.emit('spawn'));
  }

  /** @type {(error: any, kinds: string[]) => void} */
  #failToBegin(error, kinds) {
    const { PassThrough } = require('../../../js/lib/stream/transform.js');
    this.#adopt(kinds.map((kind) => (kind === 'pipe' ? new PassThrough() : null)));
    for (const stream of this.stdio.slice(1)) stream?.end();
    nextTick(() => this.#end(error.errno, null, error));
  }

  /** @param {any[]} streams */
  #adopt(streams) {
    const [stdin, stdout, stderr] = (this.stdio = streams);
    Object.assign(this, { stdin, stdout, stderr });
    for (const stream of streams.slice(1).filter(Boolean)) {
      this.#unclosed++;
      stream.on('close', () => this.#closeOne());
    }
  }

  /** @param {Record<string, any>} options */
  #limit({ timeout, signal, killSignal }) {
    if (timeout > 0) {
      const timer = setTimeout(() => this.kill(killSignal), timeout);
      this.once('exit', () => clearTimeout(timer));
    }
    if (!signal) return;
    const { abortError, addAbortListener } = require('../../../js/lib/events-helpers.js');
    const listening = addAbortListener(signal, () => this.kill(killSignal) && this.emit('error', abortError(signal)));
    this.once('exit', listening[Symbol.dispose]);
  }

  /** @type {(code: number | null, signal: string | null, error?: Error) => void} */
  #end(code, signal, error) {
    this.#resource?.close();
    this.#resource = undefined;
    [this.exitCode, this.signalCode] = [code, signal];
    this.stdio[0]?.destroy();
    if (error) this.emit('error', error);
    else this.emit('exit', code, signal);
    // Output that nobody reads must not hold up `close`.
    nextTick(() => this.stdio.forEach((stream) => stream?.readable && stream.resume()));
    this.#closeOne();
  }

  #closeOne() {
    if (--this.#unclosed === 0) this.emit('close', this.exitCode, this.signalCode);
  }

  /** @param {string | number} [signal] */
  kill(signal) {
    const number = signalNumber(signal);
    if (this.#resource === undefined || this.pid === undefined || kill(this.pid, number) !== 0) return false;
    return (this.killed = true);
  }

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  }

  ref() {
    this.#resource?.ref();
  }

  unref() {
    this.#resource?.unref();
  }
}

module.exports = { ChildProcess };
