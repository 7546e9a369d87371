import { createHash } from 'node:crypto';

/** Random choices that are the same for the same seed. */
export class Random {
  #seed;
  #draws = 0;

  /** @param {string} seed */
  constructor(seed) {
    this.#seed = seed;
  }

  /** A number in [0, 1). */
  fraction() {
    return createHash('sha256').update(`${this.#seed}/${this.#draws++}`).digest().readUInt32LE() / 2 ** 32;
  }

  /**
   * An integer from `low` to `high`, both included.
   * @param {number} low
   * @param {number} high
   */
  between(low, high) {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  /** @param {number} probability */
  chance(probability) {
    return this.fraction() < probability;
  }

  /**
   * @template T
   * @param {...T} choices
   */
  pick(...choices) {
    return choices[this.between(0, choices.length - 1)];
  }
}
