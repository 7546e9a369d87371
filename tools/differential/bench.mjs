// Runs generated programs on renderloop and on the real runtime.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { runChild, toOutput } from '../runtimes/child.mjs';
import { Answers } from './answers.mjs';
import { sourceOf } from './program.mjs';

/** @import { Host, Runtime } from '../runtimes/index.mjs' */
/** @import { Program } from './program.mjs' */
/** @typedef {{ host: Host, binary: string, clock: string, cache: string }} BenchOptions */

const OUR_TIMEOUT_MS = 10_000;

export class Bench {
  #folder = fs.mkdtempSync(path.join(os.tmpdir(), 'renderloop-differential-'));
  #files = 0;
  #runtime;
  #options;
  #answers;

  /**
   * @param {Runtime} runtime
   * @param {BenchOptions} options
   */
  constructor(runtime, options) {
    this.#runtime = runtime;
    this.#options = options;
    this.#answers = new Answers(path.join(options.cache, `${options.host}-${runtime.version}.jsonl`));
  }

  get host() {
    return this.#options.host;
  }

  /**
   * What the real runtime prints in `runs` runs. It stops early once it has printed `wanted`.
   * @param {Program} program
   * @param {'runSteady' | 'runCase' | 'runControl'} method
   * @param {number} runs
   * @param {string} [wanted]
   */
  real(program, method, runs, wanted) {
    const digest = createHash('sha256').update(sourceOf(program)).digest('base64url');
    const run = () => this.#withFile(program, this.#runtime[method] ?? this.#runtime.runCase);
    return this.#answers.collect(`${method} ${program.extension} ${digest}`, run, runs, wanted);
  }

  /**
   * What `renderloop run` prints.
   * @param {Program} program
   */
  async ours(program) {
    const { stdout, exit } = await this.#renderloop(program, ['run', '--clock', this.#options.clock], OUR_TIMEOUT_MS);
    return this.#output(stdout, exit);
  }

  /**
   * What `renderloop explore` says that the program may print.
   * @param {Program} program
   * @param {string[]} flags
   */
  async explore(program, flags) {
    const args = ['explore', '--json', ...flags];
    const { stdout, stderr, exit } = await this.#renderloop(program, args, 6 * OUR_TIMEOUT_MS);
    if (!stdout) throw new Error(`renderloop explore gave no report (exit ${exit}): ${stderr}`);
    /** @type {{ complete: boolean, waiting: number, outcomes: { stdout: string, exit: number }[] }} */
    const { complete, waiting, outcomes } = JSON.parse(stdout);
    return { complete, waiting, outputs: outcomes.map((outcome) => this.#output(outcome.stdout, outcome.exit)) };
  }

  async close() {
    await this.#runtime.close();
    fs.rmSync(this.#folder, { recursive: true });
  }

  /**
   * @param {string} stdout
   * @param {number | string} exit
   */
  #output(stdout, exit) {
    // renderloop exits 1 after a page's uncaught error. A real page has no exit code to compare that with.
    return toOutput({ stdout, exit: this.#options.host === 'browser' && exit === 1 ? 0 : exit });
  }

  /**
   * @param {Program} program
   * @param {string[]} args
   * @param {number} timeout
   */
  #renderloop(program, args, timeout) {
    const { binary, host } = this.#options;
    return this.#withFile(program, (file) =>
      runChild(binary, [...args, '--host', host, file], { cwd: this.#folder, timeout }),
    );
  }

  /**
   * @template T
   * @param {Program} program
   * @param {(file: string) => Promise<T>} use
   */
  async #withFile(program, use) {
    const file = path.join(this.#folder, `program-${++this.#files}.${program.extension}`);
    fs.writeFileSync(file, sourceOf(program));
    try {
      return await use(file);
    } finally {
      fs.rmSync(file);
    }
  }
}
