// Decides whether renderloop and the real runtime agree on a program.

/** @import { Tally } from '../tally.mjs' */
/** @import { Bench } from './bench.mjs' */
/** @import { Program } from './program.mjs' */

/**
 * @typedef {object} Finding
 * @property {'same' | 'race' | 'stalled' | 'inconclusive' | 'different'} verdict
 * @property {Tally} real
 * @property {string[]} ours
 */

/** @typedef {(bench: Bench, program: Program, runs: number) => Promise<Finding>} Check */

/** A control run is a whole page, to rule out an effect of the frame, or Node as on a slower machine. */
const RUNS_PER_CONTROL = 10;

/**
 * Compares `renderloop run` on a steady program. A mismatch is put down to a race only if the real runtime, run again,
 * prints exactly what renderloop did. That the real output varies is no excuse by itself.
 * @type {Check}
 */
export async function checkRun(bench, program, runs) {
  const output = await bench.ours(program);
  const ours = [output];
  const real = await bench.real(program, 'runSteady', runs, output);
  if (real.counts.has(output)) return { verdict: real.outputs.length === 1 ? 'same' : 'race', real, ours };

  const method = bench.host === 'browser' ? 'runCase' : 'runControl';
  const control = await bench.real(program, method, Math.floor(runs / RUNS_PER_CONTROL), output);
  return control.counts.has(output) ? { verdict: 'race', real: control, ours } : { verdict: 'different', real, ours };
}

/** Most real outputs are listed at once, so a search gets more time only if it needs it. */
const BUDGETS = ['1s', '10s', '40s'];

/** Wide enough for a real run that the machine has stalled. */
const WIDE_BOUNDS = ['--lateness', '200ms', '--latency', '200ms'];

/**
 * Checks that `renderloop explore` lists every output that the real runtime gives for a racy program. One that only
 * wider bounds allow is put down to a stall.
 * @type {Check}
 */
export async function checkExplore(bench, program, runs) {
  const real = await bench.real(program, 'runCase', runs);
  const usual = await search(bench, program, real.outputs, []);
  const ours = usual.outputs;
  if (usual.unlisted.length === 0) return { verdict: real.outputs.length === 1 ? 'same' : 'race', real, ours };
  const wide = await search(bench, program, usual.unlisted, WIDE_BOUNDS);
  if (wide.unlisted.length === 0) return { verdict: 'stalled', real, ours };
  return { verdict: usual.complete ? 'different' : 'inconclusive', real, ours };
}

/**
 * @param {Bench} bench
 * @param {Program} program
 * @param {string[]} wanted
 * @param {string[]} bounds
 * @param {string[]} budgets
 * @returns {Promise<{ complete: boolean, outputs: string[], unlisted: string[] }>}
 */
async function search(bench, program, wanted, bounds, [budget, ...longer] = BUDGETS) {
  const { complete, waiting, outputs } = await bench.explore(program, ['--budget', budget, ...bounds]);
  const unlisted = wanted.filter((output) => !outputs.includes(output));
  const mayFindMore = unlisted.length > 0 && waiting > 0 && longer.length > 0;
  return mayFindMore ? search(bench, program, wanted, bounds, longer) : { complete, outputs, unlisted };
}

/**
 * Fills the cache without running renderloop. The verdict tells whether the real runtime agreed with itself.
 * @param {'runSteady' | 'runCase'} method
 * @returns {Check}
 */
export const collectOnly = (method) => async (bench, program, runs) => {
  const real = await bench.real(program, method, runs);
  return { verdict: real.outputs.length === 1 ? 'same' : 'race', real, ours: [] };
};
