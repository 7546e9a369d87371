// The differential tester: random programs on renderloop and on the real runtime.

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

import { positiveInteger, runTool, UsageError } from './command.mjs';
import { Bench } from './differential/bench.mjs';
import { checkSeeds, readable, save, shrinkDifference } from './differential/campaign.mjs';
import { checkExplore, checkRun, collectOnly } from './differential/checks.mjs';
import { generate } from './differential/generate.mjs';
import { sourceOf } from './differential/program.mjs';
import { openRuntime, parseHost, RUNTIME_HELP } from './runtimes/index.mjs';

/** @import { Campaign, Result } from './differential/campaign.mjs' */

const HELP = `Usage: node tools/differential.mjs [OPTIONS]

Runs seeded random programs on renderloop and on a real runtime, and shrinks any difference.

  --host HOST      browser, node or node10 (default: browser)
  --seed N         the first program (default: 1)
  --count N        how many programs (default: 200)
  --racy           use small programs that race, and check that \`renderloop explore\` lists each real output
  --runs N         real runs that a verdict may take (default: 30, or 1 to collect steady programs)
  --collect        only fill the cache with the real runtime's answers
  --print          only print the first program
  --binary FILE    the renderloop to test (default: target/release/renderloop)
  --clock CLOCK    virtual or real (default: virtual)
  --stop-after N   stop at this many differences (default: 10)
  --seconds N      start no program after this long (default: 86400)
  --shrink N       shrink this many of them, the shortest first (default: 3)
  --jobs N         programs at a time (default: one for each core)
  --cache DIR      the real runtime's answers (default: target/differential/cache)
  --out DIR        where differences are saved (default: target/differential)

${RUNTIME_HELP}`;

function parseOptions() {
  const { values } = parseArgs({
    options: {
      host: { type: 'string', default: 'browser' },
      seed: { type: 'string', default: '1' },
      count: { type: 'string', default: '200' },
      racy: { type: 'boolean', default: false },
      runs: { type: 'string' },
      collect: { type: 'boolean', default: false },
      print: { type: 'boolean', default: false },
      binary: { type: 'string', default: 'target/release/renderloop' },
      clock: { type: 'string', default: 'virtual' },
      'stop-after': { type: 'string', default: '10' },
      seconds: { type: 'string', default: '86400' },
      shrink: { type: 'string', default: '3' },
      jobs: { type: 'string', default: String(os.availableParallelism()) },
      cache: { type: 'string', default: 'target/differential/cache' },
      out: { type: 'string', default: 'target/differential' },
      help: { type: 'boolean', default: false },
    },
  });
  if (!['virtual', 'real'].includes(values.clock)) throw new UsageError('--clock takes virtual or real');
  return {
    ...values,
    host: parseHost(values.host),
    binary: path.resolve(values.binary),
    seed: positiveInteger('seed', values.seed),
    count: positiveInteger('count', values.count),
    runs: positiveInteger('runs', values.runs ?? (values.collect && !values.racy ? '1' : '30')),
    stopAfter: positiveInteger('stop-after', values['stop-after']),
    seconds: positiveInteger('seconds', values.seconds),
    shrink: values.shrink === '0' ? 0 : positiveInteger('shrink', values.shrink),
    jobs: positiveInteger('jobs', values.jobs),
  };
}

/** @typedef {ReturnType<typeof parseOptions>} Options */

/** @param {Options} options */
function chooseCheck({ collect, racy, binary }) {
  if (collect) return collectOnly(racy ? 'runCase' : 'runSteady');
  if (!fs.existsSync(binary)) throw new UsageError(`${binary} is missing; run cargo build --release, or pass --binary`);
  return racy ? checkExplore : checkRun;
}

/** @param {Result[]} results */
function summarise(results) {
  const meanings = {
    same: 'agree, with one real output',
    race: 'agree, with several real outputs (races)',
    stalled: 'have a real output that only wider bounds allow',
    inconclusive: 'have a real output that an incomplete search did not list',
    different: 'differ',
  };
  console.log(`${results.length} programs`);
  for (const [verdict, meaning] of Object.entries(meanings)) {
    const seeds = results.filter((result) => result.verdict === verdict).map(({ seed }) => seed);
    if (seeds.length === 0 && ['stalled', 'inconclusive'].includes(verdict)) continue;
    const listed = verdict === 'same' || seeds.length === 0 ? '' : `: ${seeds.join(' ')}`;
    console.log(`${String(seeds.length).padStart(6)} ${meaning}${listed}`);
  }
}

/**
 * @param {Campaign} campaign
 * @param {Result[]} differences
 * @param {Options} options
 */
async function writeUp(campaign, differences, { host, out, racy, shrink }) {
  const shortestFirst = differences.toSorted((a, b) => sourceOf(a.program).length - sourceOf(b.program).length);
  for (const [index, difference] of shortestFirst.entries()) {
    const stem = path.join(out, `${host}-${racy ? 'racy-' : ''}${difference.seed}`);
    if (index < shrink) console.log(`shrunk: ${await save(stem, await shrinkDifference(campaign, difference))}`);
    else await save(stem, difference);
  }
  if (differences.length > 0) console.log(`Each difference is in ${out}, with both sides' output in a .txt file.`);
}

await runTool(async () => {
  const options = parseOptions();
  const { host, seed, count, runs } = options;
  const steady = !options.racy;
  if (options.help || options.print) {
    console.log(options.help ? HELP : (await readable(generate(host, seed, steady))).trimEnd());
    return true;
  }

  const check = chooseCheck(options);
  const campaign = { bench: new Bench(await openRuntime(host), options), check, steady, runs };
  try {
    const seeds = Array.from({ length: count }, (_, index) => seed + index);
    const results = await checkSeeds(campaign, seeds, options);
    summarise(results);
    const differences = results.filter(({ verdict }) => verdict === 'different');
    await writeUp(campaign, differences, options);
    return results.every(({ verdict }) => ['same', 'race', 'stalled'].includes(verdict));
  } finally {
    await campaign.bench.close();
  }
});
