// Checks a range of seeds, and writes up the differences.

import fs from 'node:fs';
import path from 'node:path';

import * as prettier from 'prettier';

import { writeProgram } from './bench.mjs';
import { isFailure, unchecked } from './checks.mjs';
import { generateWithFrames } from './frames/generate.mjs';
import { generate } from './generate.mjs';
import { sourceOf } from './program.mjs';
import { generateRacy } from './racy/generate.mjs';
import { shrink } from './shrink.mjs';

/** @import { Host } from '../runtimes/index.mjs' */
/** @import { Bench } from './bench.mjs' */
/** @import { Check, Finding } from './checks.mjs' */
/** @import { Program } from './program.mjs' */
/** @typedef {Finding & { seed: number, program: Program }} Result */
/** @typedef {'steady' | 'racy' | 'frames'} Kind */

/**
 * @typedef {object} Campaign
 * @property {Bench} bench
 * @property {Check} check
 * @property {Kind} kind
 * @property {number} runs Runs of the real runtime that a verdict may take.
 */

/** For each cut of a steady program. What is left in the end gets the full number. */
const RUNS_WHILE_SHRINKING = 2;

/**
 * @param {Host} host
 * @param {number} seed
 * @param {Kind} kind
 */
export function programFor(host, seed, kind) {
  if (kind === 'frames') return generateWithFrames(seed);
  return kind === 'steady' ? generate(host, seed, true) : generateRacy(host, seed);
}

/**
 * @param {Campaign} campaign
 * @param {number[]} seeds
 * @param {{ jobs: number, stopAfter: number, seconds: number }} limits
 */
export async function checkSeeds({ bench, check, kind, runs }, seeds, { jobs, stopAfter, seconds }) {
  /** @type {Result[]} */
  const results = [];
  const waiting = seeds.values();
  const deadline = Date.now() + 1000 * seconds;
  let differences = 0;

  async function work() {
    for (const seed of waiting) {
      const program = programFor(bench.host, seed, kind);
      const finding = await check(bench, program, runs).catch(unchecked);
      results.push({ ...finding, seed, program });
      if (process.stderr.isTTY) process.stderr.write(`${results.length}/${seeds.length}\r`);
      if (isFailure(finding)) differences += 1;
      if (differences >= stopAfter || Date.now() >= deadline) return;
    }
  }
  await Promise.all(Array.from({ length: jobs }, work));
  return results.sort((a, b) => a.seed - b.seed);
}

/**
 * @param {Campaign} campaign
 * @param {Result} difference
 * @returns {Promise<Result>} The difference as it came, if shrinking led to a mere race.
 */
export async function shrinkDifference({ bench, check, kind, runs }, difference) {
  const quickRuns = kind === 'racy' ? runs : Math.min(runs, RUNS_WHILE_SHRINKING);
  const program = await shrink(
    difference.program,
    async (candidate) => (await check(bench, candidate, quickRuns)).verdict === 'different',
  );
  const finding = await check(bench, program, runs);
  return finding.verdict === 'different' ? { ...finding, seed: difference.seed, program } : difference;
}

/**
 * Saves the program with its files, and what each side gave in `outputs.txt`.
 * @param {string} folder
 * @param {Result} result
 * @returns {Promise<string>} The program's path.
 */
export async function save(folder, { program, real, ours, passed }) {
  const listed = ours.map((output) => `--- renderloop\n${output}`).join('');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'outputs.txt'), `${real}${listed}${passed ? '--- explore --check passed\n' : ''}`);
  return writeProgram(folder, program, await readable(program));
}

/** @param {Program} program */
export function readable(program) {
  const source = sourceOf(program).replace(/\n\s*\n/g, '\n');
  const parser = program.extension === 'html' ? 'html' : 'babel';
  return prettier.format(source, { parser, printWidth: 120, singleQuote: true, objectWrap: 'collapse' });
}
