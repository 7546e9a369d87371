// Remembers what a real runtime printed, so that checking again costs only renderloop's runs.

import fs from 'node:fs';
import path from 'node:path';

import { Tally } from '../tally.mjs';

/** An append-only file with a line of JSON for each run. */
export class Answers {
  /** @type {Map<string, Tally>} */
  #tallies = new Map();
  #file;

  /** @param {string} file */
  constructor(file) {
    this.#file = file;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    for (const line of fs.readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n').slice(0, -1)) {
      const { key, output } = JSON.parse(line);
      this.#tally(key).add(output);
    }
  }

  /**
   * The outputs of at least `runs` runs, or of fewer once `wanted` is among them.
   * @param {string} key
   * @param {() => Promise<string>} run
   * @param {number} runs
   * @param {string} [wanted]
   */
  async collect(key, run, runs, wanted) {
    const tally = this.#tally(key);
    while (tally.runs < runs && (wanted === undefined || !tally.counts.has(wanted))) {
      const output = await run();
      tally.add(output);
      fs.appendFileSync(this.#file, `${JSON.stringify({ key, output })}\n`);
    }
    return tally;
  }

  /** @param {string} key */
  #tally(key) {
    const tally = this.#tallies.get(key) ?? new Tally();
    this.#tallies.set(key, tally);
    return tally;
  }
}
