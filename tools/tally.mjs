/** How often a program gave each output. */
export class Tally {
  /** @type {Map<string, number>} */
  counts = new Map();
  runs = 0;

  /** @param {string} output */
  add(output) {
    this.counts.set(output, (this.counts.get(output) ?? 0) + 1);
    this.runs += 1;
  }

  /** The distinct outputs, the most frequent first. */
  get outputs() {
    return [...this.counts].sort(([, a], [, b]) => b - a).map(([output]) => output);
  }

  toString() {
    return this.outputs.map((output) => `--- ${this.counts.get(output)} of ${this.runs} runs\n${output}`).join('');
  }
}
