// Decides whether renderloop and the real runtime agree on a program.

/** @import { Tally } from '../tally.mjs' */
/** @import { Bench } from './bench.mjs' */
/** @import { Program } from './program.mjs' */

/**
 * @typedef {object} Finding
 * @property {'same' | 'race' | 'inconclusive' | 'different'} verdict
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

/**
 * Checks that `renderloop explore` lists every output that the real runtime gives for a racy program.
 * @type {Check}
 */
export async function checkExplore(bench, program, runs) {
  const real = await bench.real(program, 'runCase', runs);
  const { complete, outputs: ours } = await bench.explore(program);
  if (real.outputs.some((output) => !ours.includes(output))) {
    return { verdict: complete ? 'different' : 'inconclusive', real, ours };
  }
  return { verdict: real.outputs.length === 1 ? 'same' : 'race', real, ours };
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
