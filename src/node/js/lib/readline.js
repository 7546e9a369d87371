'use strict';
// Node's `readline`, for lines from a stream. There is no line editing: a terminal's own is used.

const { coded, refuse, unsupported } = require('./errors.js');
const EventEmitter = require('./events.js');
const { Subscriptions, abortError, addAbortListener, on } = require('./events-helpers.js');
const { StringDecoder } = require('./string_decoder.js');

const LINE_END = /\r\n|[\r\n\u2028\u2029]/;
/** The input is paused while this many lines wait for an async iterator. */
const MOST_WAITING_LINES = 1024;

class Interface extends EventEmitter {
  terminal = false;
  closed = false;
  paused = false;
  #prompt;
  #decoder = new StringDecoder('utf8');
  #subscriptions = new Subscriptions();
  #partialLine = '';
  /** The last chunk ended in a carriage return, so a line feed that follows ends no line. */
  #isAfterReturn = false;
  /** @type {{ answer: (line: string) => void, usualPrompt: string } | undefined} */
  #question;
  /** @type {object | undefined} */
  #lines;

  /**
   * @param {any} options or the input stream
   * @param {any} [outputStream]
   */
  constructor(options, outputStream) {
    super();
    const {
      input,
      output,
      prompt = '> ',
      signal,
      terminal,
    } = options?.input ? options : { input: options, output: outputStream };
    // Node would then echo and edit the line itself, which is how a script hides a password.
    if (terminal && !(input.isTTY && output?.isTTY)) throw unsupported("readline's terminal option without a terminal");
    this.input = input;
    this.output = output;
    this.#prompt = prompt;
    this.#subscriptions.add(input, 'error', (error) => this.emit('error', error));
    this.#subscriptions.add(input, 'data', (chunk) => this.write(chunk, false));
    this.#subscriptions.add(input, 'end', () => {
      if (this.#partialLine) this.emit('line', this.#partialLine);
      this.close();
    });
    if (signal) addAbortListener(signal, () => this.close());
    if (input.isTTY && output?.isTTY && terminal !== false) this.#takeCtrlC();
    input.resume();
  }

  /** In Node the key reaches the interface and not the process. Here the terminal makes a signal of it. */
  #takeCtrlC() {
    this.#subscriptions.add(
      require('../../process/js/process.js'),
      'SIGINT',
      () => this.emit('SIGINT') || this.close(),
    );
  }

  #requireOpen() {
    if (this.closed) throw coded(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
  }

  /**
   * Takes text as if it had been typed.
   * @param {unknown} chunk
   * @param {unknown} [key] false for the input's own chunks, which do not undo a pause
   */
  write(chunk, key) {
    if (key !== false) this.resume();
    let text = this.#decoder.write(chunk);
    if (text === '') return;
    if (this.#isAfterReturn && text[0] === '\n') text = text.slice(1);
    this.#isAfterReturn = text.endsWith('\r');
    const lines = text.split(LINE_END);
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = lines.pop();
    for (const line of lines) {
      const answer = this.#endQuestion();
      if (answer) answer(line);
      else this.emit('line', line);
    }
  }

  #endQuestion() {
    const question = this.#question;
    this.#question = undefined;
    if (question) this.#prompt = question.usualPrompt;
    return question?.answer;
  }

  /** @type {(query: string, options: any, answer?: any) => unknown} */
  question(query, options, answer = options) {
    this.#requireOpen();
    if (options?.signal?.aborted) return;
    if (!this.#question && typeof answer === 'function') {
      const question = (this.#question = { answer, usualPrompt: this.#prompt });
      this.#prompt = query;
      if (options?.signal) addAbortListener(options.signal, () => this.#question === question && this.#endQuestion());
    }
    this.prompt();
  }

  prompt() {
    if (this.paused) this.resume();
    this.output?.write(this.#prompt);
  }

  getPrompt() {
    return this.#prompt;
  }

  /** @param {string} prompt */
  setPrompt(prompt) {
    this.#prompt = prompt;
  }

  pause() {
    this.#requireOpen();
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  }

  resume() {
    this.#requireOpen();
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  }

  close() {
    if (this.closed) return;
    this.pause();
    this.closed = true;
    this.#subscriptions.clear();
    this.emit('close');
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.asyncIterator]() {
    return (this.#lines ??= on(
      this,
      'line',
      { close: ['close'], highWaterMark: MOST_WAITING_LINES },
      ([line]) => line,
    ));
  }
}

/** @type {(this: Interface, query: string, options?: { signal?: any }) => Promise<string>} */
function ask(query, options) {
  return new Promise((resolve, reject) => {
    const signal = options?.signal;
    if (signal) addAbortListener(signal, () => reject(abortError(signal)));
    Interface.prototype.question.call(this, query, options, resolve);
  });
}
Object.defineProperty(Interface.prototype.question, Symbol.for('nodejs.util.promisify.custom'), { value: ask });

class PromisesInterface extends Interface {}
PromisesInterface.prototype.question = ask;

/** @type {(Type: typeof Interface) => object} */
const moduleOf = (Type) => ({
  Interface: Type,
  createInterface: (/** @type {unknown} */ options, /** @type {unknown} */ output) => new Type(options, output),
});

/** @type {any} */
const readline = { ...moduleOf(Interface), promises: moduleOf(PromisesInterface) };
refuse(readline, 'readline', ['clearLine', 'clearScreenDown', 'cursorTo', 'emitKeypressEvents', 'moveCursor']);

module.exports = readline;
