// The differential tester: random programs on renderloop and on the real runtime.

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

import { positiveInteger, runTool, UsageError } from './command.mjs';
import { Bench } from './differential/bench.mjs';
import { checkSeeds, programFor, readable, save, shrinkDifference } from './differential/campaign.mjs';
import { checkExplore, checkRun, collectOnly, isFailure } from './differential/checks.mjs';
import { sourceOf } from './differential/program.mjs';
import { summarise } from './differential/summary.mjs';
import { openRuntime, parseHost, RUNTIME_HELP } from './runtimes/index.mjs';

/** @import { Campaign, Result } from './differential/campaign.mjs' */

const HELP = `Usage: node tools/differential.mjs [OPTIONS]

Runs seeded random programs on renderloop and on a real runtime, and shrinks any difference.

  --host HOST      browser, node or node10 (default: browser)
  --seed N         the first program (default: 1)
  --count N        how many programs (default: 200)
  --racy           run small programs under delays, and check that \`renderloop explore\` lists each real outcome
  --frames         run programs that add, navigate and remove frames on three sites, and send messages among them
  --budget DUR     real time for each search (default: 2s)
  --runs N         real runs that a verdict may take (default: 30; 6 with --racy or --frames; 1 to collect steady programs)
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
      frames: { type: 'boolean', default: false },
      budget: { type: 'string', default: '2s' },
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
  if (values.frames && (values.racy || values.host !== 'browser')) {
    throw new UsageError('--frames goes only with --host browser, and not with --racy');
  }
  return {
    ...values,
    kind: /** @type {Campaign['kind']} */ (values.frames ? 'frames' : values.racy ? 'racy' : 'steady'),
    host: parseHost(values.host),
    binary: path.resolve(values.binary),
    seed: positiveInteger('seed', values.seed),
    count: positiveInteger('count', values.count),
    runs: positiveInteger(
      'runs',
      values.runs ?? (values.racy ? '6' : values.collect ? '1' : values.frames ? '6' : '30'),
    ),
    stopAfter: positiveInteger('stop-after', values['stop-after']),
    seconds: positiveInteger('seconds', values.seconds),
    shrink: values.shrink === '0' ? 0 : positiveInteger('shrink', values.shrink),
    jobs: positiveInteger('jobs', values.jobs),
  };
}

/** @typedef {ReturnType<typeof parseOptions>} Options */

/** @param {Options} options */
function chooseCheck({ collect, racy, binary }) {
  if (collect) return collectOnly(racy);
  if (!fs.existsSync(binary)) throw new UsageError(`${binary} is missing; run cargo build --release, or pass --binary`);
  return racy ? checkExplore : checkRun;
}

/**
 * @param {Campaign} campaign
 * @param {Result[]} differences
 * @param {Options} options
 */
async function writeUp(campaign, differences, { host, out, kind, shrink }) {
  const shortestFirst = differences.toSorted((a, b) => sourceOf(a.program).length - sourceOf(b.program).length);
  for (const [index, difference] of shortestFirst.entries()) {
    const folder = path.join(out, `${host}-${kind === 'steady' ? '' : `${kind}-`}${difference.seed}`);
    const shrinks = index < shrink && difference.verdict === 'different';
    if (shrinks) console.log(`shrunk: ${await save(folder, await shrinkDifference(campaign, difference))}`);
    else await save(folder, difference);
  }
  if (differences.length > 0) console.log(`Each difference has a folder in ${out}, with both sides in outputs.txt.`);
}

await runTool(async () => {
  const options = parseOptions();
  const { host, seed, count, runs, kind } = options;
  if (options.help || options.print) {
    console.log(options.help ? HELP : (await readable(programFor(host, seed, kind))).trimEnd());
    return true;
  }

  const check = chooseCheck(options);
  const campaign = { bench: new Bench(await openRuntime(host), options), check, kind, runs };
  try {
    const seeds = Array.from({ length: count }, (_, index) => seed + index);
    const results = await checkSeeds(campaign, seeds, options);
    console.log(summarise(results));
    const differences = results.filter(({ verdict }) => verdict === 'different' || verdict === 'stalled');
    await writeUp(campaign, differences, options);
    return !results.some(isFailure);
  } finally {
    await campaign.bench.close();
  }
});
