// Decides whether renderloop and the real runtime agree on a program.

import { Tally } from '../tally.mjs';

/** @import { Bench } from './bench.mjs' */
/** @import { Program } from './program.mjs' */

/**
 * @typedef {object} Finding
 * @property {'same' | 'race' | 'proved' | 'listed' | 'incomplete' | 'stalled' | 'unchecked' | 'different'} verdict
 * @property {Tally} real
 * @property {string[]} ours
 * @property {boolean} [passed] Whether `explore --check` passed.
 * @property {string[]} [reasons] Why the search was incomplete, or the program unchecked.
 */

/** @typedef {(bench: Bench, program: Program, runs: number) => Promise<Finding>} Check */

/**
 * Lets a campaign go on after a program that one side could not run.
 * @param {Error} error
 * @returns {Finding}
 */
export const unchecked = ({ message }) => ({ verdict: 'unchecked', real: new Tally(), ours: [], reasons: [message] });

/** @param {Finding} finding */
export const isFailure = ({ verdict }) => verdict === 'different' || verdict === 'unchecked';

/** @param {Program} program */
const steadyMethod = ({ sites }) => (sites ? 'runAcrossSites' : 'runSteady');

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
  const real = await bench.real(program, steadyMethod(program), runs, output);
  if (real.counts.has(output)) return { verdict: real.outputs.length === 1 ? 'same' : 'race', real, ours };
  if (program.sites) return { verdict: 'different', real, ours };

  const method = bench.host === 'browser' ? 'runCase' : 'runControl';
  const control = await bench.real(program, method, Math.floor(runs / RUNS_PER_CONTROL), output);
  return control.counts.has(output) ? { verdict: 'race', real: control, ours } : { verdict: 'different', real, ours };
}

/** Wide enough for a real run that the machine has stalled. */
const WIDE_BOUNDS = ['--lateness', '200ms', '--io-latency', '1s'];

/** Runs under one set of delays. A stall does not give most of them the same outcome. */
const REPEATS = 5;

/**
 * Checks that a complete search lists each outcome that the real runtime has under `runs` sets of delays. One that it
 * lacks is put down to a stall of the machine only if wider bounds list it and it does not keep coming back.
 * @type {Check}
 */
export async function checkExplore(bench, program, runs) {
  const { complete, passed, reasons, outputs: ours } = await bench.explore(program, []);
  // Such a search promises nothing, so the real runs can be saved.
  if (!complete && !passed) return { verdict: 'incomplete', real: new Tally(), ours, reasons };

  const tallies = await underDelays(bench, program, runs);
  /** @param {Tally} tally */
  const unlisted = (tally) => tally.outputs.filter((output) => !ours.includes(output));
  /** @param {Finding['verdict']} verdict */
  const finding = (verdict) => ({ verdict, real: Tally.sum(tallies), ours, passed });
  if (unlisted(Tally.sum(tallies)).length === 0) return finding(ours.length === 1 ? 'proved' : 'listed');

  for (const [delays, tally] of tallies.entries()) {
    if (unlisted(tally).length === 0) continue;
    const repeated = await bench.delayed(program, delays, REPEATS);
    tallies[delays] = repeated;
    if (unlisted(repeated).some((output) => Number(repeated.counts.get(output)) > REPEATS / 2))
      return finding('different');
  }
  const wide = await bench.explore(program, WIDE_BOUNDS);
  return finding(
    unlisted(Tally.sum(tallies)).every((output) => wide.outputs.includes(output)) ? 'stalled' : 'different',
  );
}

/**
 * @param {Bench} bench
 * @param {Program} program
 * @param {number} runs
 */
async function underDelays(bench, program, runs) {
  const tallies = [];
  for (let delays = 0; delays < runs; delays++) tallies.push(await bench.delayed(program, delays, 1));
  return tallies;
}

/**
 * Fills the cache without running renderloop. The verdict tells whether the real runtime agreed with itself.
 * @param {boolean} racy
 * @returns {Check}
 */
export const collectOnly = (racy) => async (bench, program, runs) => {
  const real = racy
    ? Tally.sum(await underDelays(bench, program, runs))
    : await bench.real(program, steadyMethod(program), runs);
  return { verdict: real.outputs.length === 1 ? 'same' : 'race', real, ours: [] };
};
