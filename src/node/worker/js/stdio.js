'use strict';
// A worker's standard streams, as its parent sees them. `own-streams.js` has the other side.

const ports = require('native:ports');

/** @import { PortHandle } from 'native:ports' */
/** @import { Chunk } from './thread.js' */

const stdio = () => require('../../io/js/stdio.js');

/** A worker's stdout or stderr. Few scripts look at it, so until one does it needs no stream. */
class WorkerOutput {
  #control;
  #fd;
  #isPiped;
  /** @type {any} */
  #stream;
  #hasEnded = false;

  /**
   * @param {PortHandle} control
   * @param {1 | 2} fd
   * @param {boolean} isPiped Whether it goes to this thread's own stream.
   */
  constructor(control, fd, isPiped) {
    this.#control = control;
    this.#fd = fd;
    this.#isPiped = isPiped;
  }

  get stream() {
    if (this.#stream === undefined) {
      const { Readable } = require('../../js/lib/stream/readable.js');
      this.#stream = new Readable({ read: () => ports.notify(this.#control, this.#fd) });
      if (this.#hasEnded) this.#stream.push(null);
      if (this.#isPiped) this.#stream.pipe(stdio().output(this.#fd), { end: false });
    }
    return this.#stream;
  }

  /** A stream asks for itself. */
  askForMore() {
    if (this.#isPiped && this.#stream === undefined) ports.notify(this.#control, this.#fd);
  }

  /** @param {(string | Uint8Array)[] | null} chunks Null at the end. */
  receive(chunks) {
    if (chunks === null) this.end();
    else if (this.#isPiped && this.#stream === undefined) stdio().printForWorker(this.#fd, chunks);
    else for (const chunk of chunks) this.stream.push(chunk);
    this.askForMore();
  }

  end() {
    if (!this.#hasEnded) this.#stream?.push(null);
    this.#hasEnded = true;
  }
}

/** @param {PortHandle} control */
function inputToWorker(control) {
  const { Writable } = require('../../js/lib/stream/writable.js');
  /** @type {(chunk: Chunk, callback: () => void) => void} */
  function send(chunk, callback) {
    ports.post(control, chunk);
    callback();
  }
  return new Writable({
    /** @type {(chunk: Uint8Array, encoding: string, callback: () => void) => void} */
    write: (chunk, _encoding, callback) => send(new Uint8Array(chunk), callback),
    final: (/** @type {() => void} */ callback) => send(null, callback),
  });
}

module.exports = { WorkerOutput, inputToWorker };
