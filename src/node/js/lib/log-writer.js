'use strict';
// How a console writes to a stream. A failure there is no concern of whoever logs, so the console listens for `error`
// itself: while it is writing, and from a write's failure until the event for it.

/** @type {WeakMap<object, LogWriter>} */
const writers = new WeakMap();

/** @param {unknown} error */
const isStackOverflow = (error) => error instanceof RangeError && /call stack/.test(error.message);

class LogWriter {
  #stream;
  /** A stream's `write` may log in its turn. */
  #depth = 0;
  #isErrorDue = false;
  #isListening = false;

  /** @param {any} stream */
  constructor(stream) {
    this.#stream = stream;
  }

  /** @param {string} text */
  write(text) {
    this.#depth++;
    try {
      this.#listenAsNeeded();
      this.#stream.write(text, this.#onWritten);
    } catch (error) {
      if (isStackOverflow(error)) throw error;
    } finally {
      this.#depth--;
      this.#listenAsNeeded();
    }
  }

  /**
   * Only a stream's first error is hidden. Stdout can have more, and so a second one ends an endless `| head`.
   * @param {unknown} error
   */
  #onWritten = (error) => {
    if (error && !this.#stream._writableState?.errorEmitted) this.#expectError(true);
  };

  #onError = () => this.#expectError(false);

  /** @param {boolean} isDue */
  #expectError(isDue) {
    this.#isErrorDue = isDue;
    this.#listenAsNeeded();
  }

  #listenAsNeeded() {
    const isNeeded = this.#depth > 0 || this.#isErrorDue;
    if (isNeeded === this.#isListening) return;
    this.#isListening = isNeeded;
    this.#stream[isNeeded ? 'on' : 'removeListener']?.('error', this.#onError);
  }
}

/** @type {(stream: any, text: string) => void} */
function writeLogLine(stream, text) {
  const writer = writers.get(stream) ?? new LogWriter(stream);
  writers.set(stream, writer);
  writer.write(text);
}

module.exports = { writeLogLine };
