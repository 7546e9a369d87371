// Records what a real runtime prints for conformance cases, or checks the recordings against it.

import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';

import { positiveInteger, runTool, UsageError } from './command.mjs';
import { openRuntime, parseHost, RUNTIME_HELP } from './runtimes/index.mjs';
import { Tally } from './tally.mjs';

const HELP = `Usage: node tools/record.mjs [OPTIONS] CASE...

Runs each case on a real runtime, and compares the output with its recording.

  --host HOST   browser, node or node10 (default: browser)
  --runs N      runs of each case (default: 10)
  --write       save the output as the recording

All runs must agree, except in a folder named races, where --write adds each new output to the known ones.
In a folder named sites, a page is at http://localhost, and the folder is also http://other.test and http://third.test.

${RUNTIME_HELP}`;

const SEPARATOR = '---\n';

/** @param {string} file */
const folderOf = (file) => path.basename(path.dirname(path.resolve(file)));

/**
 * @param {string} file
 * @param {string} host
 * @param {Tally} seen
 * @param {boolean} write
 * @returns {'ok' | 'written' | 'unstable' | 'unrecorded' | 'different'}
 */
function settle(file, host, seen, write) {
  const { dir, name } = path.parse(path.resolve(file));
  const racy = folderOf(file) === 'races';
  if (!racy && seen.outputs.length > 1) return 'unstable';

  const recording = path.join(dir, `${name}.${host}.${racy ? 'outcomes' : 'out'}`);
  const recorded = fs.existsSync(recording) ? [fs.readFileSync(recording, 'utf8')] : [];
  const known = racy ? recorded.flatMap((text) => text.split(new RegExp(`^${SEPARATOR}`, 'm'))) : recorded;
  if (seen.outputs.every((output) => known.includes(output))) return 'ok';
  if (!write) return known.length > 0 ? 'different' : 'unrecorded';

  const outputs = new Set([...seen.outputs, ...(racy ? known : [])]);
  fs.writeFileSync(recording, [...outputs].sort().join(SEPARATOR));
  return 'written';
}

await runTool(async () => {
  const { values, positionals: files } = parseArgs({
    allowPositionals: true,
    options: {
      host: { type: 'string', default: 'browser' },
      runs: { type: 'string', default: '10' },
      write: { type: 'boolean', default: false },
      help: { type: 'boolean' },
    },
  });
  if (values.help) {
    console.log(HELP);
    return true;
  }
  const host = parseHost(values.host);
  const runs = positiveInteger('runs', values.runs);
  if (files.length === 0) throw new UsageError('name at least one case, or see --help');
  for (const file of files) {
    if (!fs.existsSync(file)) throw new UsageError(`no such case: ${file}`);
    if (!/\.([cm]?js|html)$/.test(file)) throw new UsageError(`${file} is not a script or a page`);
  }

  const runtime = await openRuntime(host);
  let passed = true;
  try {
    for (const file of files) {
      const seen = new Tally();
      const run = (folderOf(file) === 'sites' && runtime.runAcrossSites) || runtime.runCase;
      while (seen.runs < runs) seen.add(await run(file));
      const verdict = settle(file, host, seen, values.write);
      console.log(`${verdict}: ${file}`);
      if (verdict !== 'ok') process.stdout.write(String(seen));
      passed &&= verdict === 'ok' || verdict === 'written';
    }
  } finally {
    await runtime.close();
  }
  return passed;
});
