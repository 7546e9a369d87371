// A run's data, as `../data.rs` writes it, and the questions that the panels ask of it.

/**
 * A list as columns of numbers. Texts and other lists' rows are given by index, with -1 for none.
 * @template {string} Name
 * @typedef {Record<Name, number[]>} Columns
 */

/**
 * @typedef {object} Thread
 * @property {string} name
 * @property {string} title The name, with the process if another has a thread of that name.
 * @property {number} pid
 * @property {boolean} hasLoop
 * @property {boolean} hasPhases
 * @property {boolean} isTimed Whether its times give lengths, and not just an order.
 */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {string | null} omission What was left out.
 * @property {number} end Like all times, in microseconds.
 * @property {string[]} texts
 * @property {Thread[]} threads
 * @property {{ name: string, text: string | null }[]} files
 * @property {{ name: string, byTime: boolean, latestFirst: boolean }[]} queues
 * @property {Columns<'file' | 'line'>} places
 * @property {Columns<WorkWord | WorkLink | 'posted' | 'due' | 'began' | 'ended'>} works
 * @property {Columns<'change' | 'subject' | 'time' | 'thread' | LoopState>} steps
 * @property {Columns<'work' | 'queue' | 'from' | 'until'>} stays
 * @property {Columns<'step' | 'text' | 'isError'>} logs
 * @property {Columns<'name' | 'caller' | 'calledFrom'> & { values: number[][] }} frames
 */

/** @typedef {'sort' | 'family' | 'title' | 'rule' | 'fate'} WorkWord */
/** @typedef {'place' | 'cause' | 'parent' | 'origin' | 'thread'} WorkLink */
/** @typedef {'focus' | 'phase' | 'running' | 'frame' | 'place'} LoopState */

export class Story {
  /** @type {string[][]} */
  #lines = [];

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.length = data.steps.time.length;
    const column = () => new Int32Array(data.works.sort.length).fill(-1);
    /** For each work: the steps at which it was made, began and was over, and how deep it is nested. */
    this.spans = { made: column(), began: column(), over: column(), depth: column() };
    this.#findSpans();
    this.hasSeveralLoops = data.threads.filter((thread) => thread.hasLoop).length > 1;
  }

  #findSpans() {
    const { steps, works, threads } = this.data;
    const { made, began, over, depth } = this.spans;
    const stacks = threads.map(() => /** @type {number[]} */ ([]));
    for (let step = 0; step < this.length; step++) {
      const [change, work, stack] = [this.change(step), steps.subject[step], stacks[steps.thread[step]]];
      // A message is no step of the work that is running, but it does not end that work either.
      const isMessage = change === 'began' && this.word(work, 'sort') === 'message';
      const outer = change === 'began' && !isMessage ? works.parent[work] : steps.running[step];
      while (stack.length > 0 && stack.at(-1) !== outer) over[stack.pop() ?? 0] = step;
      if (change === 'made') made[work] = step;
      if (change !== 'began') continue;
      [began[work], depth[work]] = [step, stack.length];
      if (isMessage) over[work] = step + 1;
      else stack.push(work);
    }
    for (const work of stacks.flat()) over[work] = this.length;
  }

  /** @param {number} index */
  text(index) {
    return this.data.texts[index] ?? '';
  }

  /** @param {number} step */
  change(step) {
    return this.text(this.data.steps.change[step]);
  }

  /**
   * @param {number} work
   * @param {WorkWord} column
   */
  word(work, column) {
    return this.text(this.data.works[column][work]);
  }

  /**
   * The file's own name and the line.
   * @param {number} place
   */
  placeName(place) {
    const { places, files } = this.data;
    return place < 0 ? '' : `${baseName(files[places.file[place]].name)}:${places.line[place]}`;
  }

  /**
   * The start of a line of code.
   * @param {number} place
   */
  code(place) {
    const { places, files } = this.data;
    const lines = (this.#lines[places.file[place]] ??= files[places.file[place]].text?.split('\n') ?? []);
    return lines[places.line[place] - 1]?.trim().slice(0, 200) ?? '';
  }

  /**
   * Whether a task of the loop's begins at this step.
   * @param {number} step
   */
  beginsTask(step) {
    const work = this.data.steps.subject[step];
    return this.change(step) === 'began' && this.word(work, 'sort') === 'scheduled' && this.spans.depth[work] === 0;
  }

  /**
   * The works in each of the queues at a step, in their order.
   * @param {number} step
   */
  waiting(step) {
    const { queues, stays, steps, works } = this.data;
    const contents = queues.map(() => /** @type {number[]} */ ([]));
    for (let stay = 0; stay < stays.from.length && stays.from[stay] <= step; stay++) {
      const work = stays.work[stay];
      if (step < stays.until[stay] && works.thread[work] === steps.focus[step]) contents[stays.queue[stay]].push(work);
    }
    queues.forEach(({ byTime, latestFirst }, queue) => {
      if (byTime) contents[queue].sort((a, b) => works.due[a] - works.due[b]);
      if (latestFirst) contents[queue].reverse();
    });
    return contents;
  }

  /**
   * The queue that a work is in at a step.
   * @param {number} work
   * @param {number} step
   */
  queueOf(work, step) {
    const { queues, stays } = this.data;
    const stay = stays.work.lastIndexOf(work, countUpTo(stays.from, step) - 1);
    return stay < 0 ? '' : queues[stays.queue[stay]].name;
  }
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf('/') + 1);
}

/**
 * How many of the sorted numbers are at most `limit`.
 * @param {number[]} sorted
 * @param {number} limit
 */
export function countUpTo(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
