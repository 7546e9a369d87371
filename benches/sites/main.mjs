// Renderers in processes, side by side with Chromium's, and how the cost of many tabs grows.
//
//     node benches/sites/main.mjs target/release/renderloop "$(command -v chromium)"

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import readline from 'node:readline';

import { chromium } from 'playwright-core';

const ROUNDS = 5;
const [renderloop, executablePath] = process.argv.slice(2);
const folder = import.meta.dirname;

/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(sites: number) => string[]} */
const inProcesses = (sites) => [
  '--peers=processes',
  ...Array.from({ length: sites }, (_, site) => `--site=http://site${site}.test=${folder}`),
];

/** @type {(page: string) => string[]} */
function runOurs(page) {
  return execFileSync(renderloop, ['run', path.join(folder, page), ...inProcesses(9)], { encoding: 'utf8' }).split(
    '\n',
  );
}

/** @type {(page: string, port: number) => Promise<string[]>} */
async function runChromium(page, port) {
  // Nothing but this script's own server may be reached.
  const rules = `MAP *.test 127.0.0.1:${port}, MAP localhost 127.0.0.1:${port}, MAP * ~NOTFOUND`;
  const args = ['--site-per-process', '--disable-quic', `--host-resolver-rules=${rules}`];
  const browser = await chromium.launch({ executablePath, args });
  const [tab, lines] = [await browser.newPage(), /** @type {string[]} */ ([])];
  tab.on('console', (message) => lines.push(message.text()));
  const done = tab.waitForEvent('console', { predicate: (message) => message.text() === 'done', timeout: 120_000 });
  await Promise.all([done, tab.goto(`http://localhost/${page}`)]);
  await browser.close();
  return lines;
}

async function compare() {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, path.basename(request.url ?? ''));
    response.setHeader('content-type', 'text/html').end(file.endsWith('.html') ? fs.readFileSync(file) : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  /** @type {Record<string, [ours: number[], chromium: number[]]>} */
  const times = {};
  for (const page of Array(ROUNDS).fill(['round-trip.html', 'open-frame.html']).flat()) {
    for (const [side, lines] of [runOurs(page), await runChromium(page, port)].entries()) {
      for (const [name, time] of lines.map((line) => line.split(': '))) {
        if (Number(time)) (times[name] ??= [[], []])[side].push(Number(time));
      }
    }
  }
  server.close();
  console.log('| Work | ours, ms | Chromium, ms | speed ÷ Chromium’s |\n| --- | ---: | ---: | ---: |');
  for (const [name, sides] of Object.entries(times)) {
    const [ours, theirs] = sides.map(median);
    console.log(`| ${name} | ${ours.toPrecision(3)} | ${theirs.toPrecision(3)} | ${(theirs / ours).toFixed(2)} |`);
  }
}

/**
 * The memory of a process and its children, with shared pages divided among them.
 * @type {(pid: number | string) => number}
 */
function mebibytesOf(pid) {
  const own = Number(/^Pss:\s+(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]) / 1024;
  const lists = fs.readdirSync(`/proc/${pid}/task`).map((id) => fs.readFileSync(`/proc/${pid}/task/${id}/children`));
  return (lists.join(' ').match(/\d+/g) ?? []).reduce((sum, child) => sum + mebibytesOf(child), own);
}

/** @type {(tabs: number, sites: number) => Promise<string>} */
async function openTabs(tabs, sites) {
  const start = performance.now();
  const child = spawn(renderloop, ['run', path.join(folder, 'tab.html'), '--input=-', ...inProcesses(sites)]);
  for (let tab = 0; tab < tabs; tab++) child.stdin.write(`open http://site${tab % sites}.test/tab.html\n`);
  let loaded = 0;
  for await (const line of readline.createInterface(child.stdout)) if (line === 'loaded' && loaded++ === tabs) break;
  const [time, memory] = [performance.now() - start, mebibytesOf(Number(child.pid))];
  child.stdin.end();
  await once(child, 'exit');
  return `| ${tabs} | ${sites} | ${time.toFixed(0)} | ${memory.toFixed(0)} |`;
}

await compare();
console.log('\n| Tabs | Sites | until all have loaded, ms | memory, MiB |\n| ---: | ---: | ---: | ---: |');
for (const tabs of [25, 50, 100, 200, 1000]) console.log(await openTabs(tabs, tabs / 5));
