/** How often a program gave each output. */
export class Tally {
  /** @type {Map<string, number>} */
  counts = new Map();
  runs = 0;

  /** @param {Tally[]} tallies */
  static sum(tallies) {
    const sum = new Tally();
    for (const [output, times] of tallies.flatMap(({ counts }) => [...counts])) sum.add(output, times);
    return sum;
  }

  /** @param {string} output */
  add(output, times = 1) {
    this.counts.set(output, (this.counts.get(output) ?? 0) + times);
    this.runs += times;
  }

  /** The distinct outputs, the most frequent first. */
  get outputs() {
    return [...this.counts].sort(([, a], [, b]) => b - a).map(([output]) => output);
  }

  toString() {
    return this.outputs.map((output) => `--- ${this.counts.get(output)} of ${this.runs} runs\n${output}`).join('');
  }
}
