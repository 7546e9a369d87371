// Drives the page that `run --report` writes.

import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { launchChromium, openPage, runIn } from './support.mjs';

const ORDER = `function greet(name) {
  console.log('hello', name);
}
async function later() {
  await null;
  console.log('resumed');
}
setTimeout(() => console.log('timer'), 20);
setTimeout(() => console.log('zero'));
Promise.resolve().then(() => console.log('then'));
later();
greet.call({ id: 7 }, 'you');
`;

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function openReport(t, code, { name = 'main.js', args = [] } = {}) {
  const folder = runIn(t, { [name]: code }, ['run', name, '--clock', 'virtual', '--report', 'out.html', ...args]);
  const page = await openPage(t, browser);
  await page.goto(pathToFileURL(path.join(folder, 'out.html')).href);
  return page;
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const queue = (page, name) => texts(page, `[data-queue="${name}"] .chip`);
const everything = (page) => page.locator('.renderloop-viewer').innerText();

async function position(page) {
  const [step, length] = (await page.textContent('.position')).match(/\d+/g).map(Number);
  return { step, length };
}

async function stepUntil(page, words) {
  while (!(await page.textContent('.headline')).includes(words)) {
    const { step, length } = await position(page);
    assert.ok(step < length, `no step says ${words}`);
    await page.keyboard.press('ArrowRight');
  }
}

test('a forked child has a lane, its source, and causes that reach its parent', async (t) => {
  const files = {
    'main.js': `const child = require('child_process').fork('child.js');
      child.on('message', (text) => (console.log(text), child.kill('SIGKILL')));`,
    'child.js': `process.send('from the child');\nfor (;;);`,
  };
  const folder = runIn(t, files, ['run', 'main.js', '--host', 'node', '--report', 'out.html']);
  const page = await openPage(t, browser);
  await page.goto(pathToFileURL(path.join(folder, 'out.html')).href);
  assert.match(await page.innerText('.lanes'), /renderer-main \(child\.js\)/);
  await page.keyboard.press('End');
  await page.click('.log');
  const causes = ['message event', 'send', 'main script', 'fork', 'main script'];
  assert.deepEqual(await texts(page, '.why .chip b'), causes);
  await page.click('.why li:nth-child(4) button');
  await stepUntil(page, 'process.send');
  assert.equal(await page.textContent('.source .file'), 'child.js');
});

test('stepping back retraces stepping forward', async (t) => {
  const page = await openReport(t, ORDER);
  const seen = [await everything(page)];
  for (let left = (await position(page)).length - 1; left > 0; left--) {
    await page.keyboard.press('ArrowRight');
    seen.push(await everything(page));
  }
  assert.deepEqual(await texts(page, '.log'), ['hello you', 'then', 'resumed', 'zero', 'timer']);
  assert.equal(new Set(seen).size, seen.length);
  for (const expected of seen.reverse()) {
    assert.equal(await everything(page), expected);
    await page.keyboard.press('ArrowLeft');
  }
});

test('a step shows its line, its stack and its queues', async (t) => {
  const page = await openReport(t, ORDER);
  await stepUntil(page, 'It prints hello you');
  assert.deepEqual(await texts(page, '.source .current'), ["  console.log('hello', name);"]);
  assert.deepEqual(await texts(page, '.stack .call b'), ['greet', '(top level)']);
  assert.deepEqual(await texts(page, '.stack dl > *'), ['name', '"you"', 'this', '{id: 7}']);
  assert.deepEqual(await queue(page, 'microtask queue'), ['promise reaction main.js:10', 'await in later main.js:5']);
  assert.deepEqual(await queue(page, 'task queue'), ['setTimeout main.js:9']);
  assert.deepEqual(await queue(page, 'delay queue'), ['setTimeout main.js:8 in 20 ms']);

  await stepUntil(page, 'It prints resumed');
  assert.deepEqual(await texts(page, '.stack .call b'), ['later']);
  assert.deepEqual(await queue(page, 'microtask queue'), []);
});

test("Node's queues and phases are shown", async (t) => {
  const code = "setImmediate(() => console.log('check'));\nprocess.nextTick(() => {});\nconsole.log('script');";
  const page = await openReport(t, code, { args: ['--host', 'node'] });
  await stepUntil(page, 'It prints script');
  assert.deepEqual(await queue(page, 'tick queue'), ['process.nextTick main.js:2']);
  assert.deepEqual(await queue(page, 'immediates'), ['setImmediate main.js:1']);
  await stepUntil(page, 'It prints check');
  assert.deepEqual(await texts(page, '.phases .current'), ['check']);
});

test('the mouse steps, scrubs and plays', async (t) => {
  const page = await openReport(t, ORDER);
  const { length } = await position(page);
  await page.getByLabel('Step forward').click();
  await page.getByLabel('Step forward').click();
  await page.getByLabel('Step back').click();
  assert.equal((await position(page)).step, 2);
  await page.getByLabel('Next task').click();
  assert.equal(await page.textContent('.headline'), 'script runs');

  const { width } = await page.locator('.plot').boundingBox();
  await page.locator('.plot').click({ position: { x: width - 2, y: 30 } });
  assert.equal((await position(page)).step, length);

  await page.getByRole('slider').fill(String(length - 3));
  await page.getByLabel('Play or pause').click();
  await page.getByText(`step ${length} of ${length}`).waitFor();
});

test('a console line says why it came when it did', async (t) => {
  const page = await openReport(t, "setTimeout(() => {\n  queueMicrotask(() => console.log('x'));\n}, 5);");
  await page.keyboard.press('End');
  await page.locator('.log').click();
  const chain = ['queueMicrotask main.js:2', 'setTimeout main.js:1', 'script', 'Navigate'];
  assert.deepEqual(await texts(page, '.why .chip'), chain);
  await page.locator('.why .chip').nth(1).click();
  assert.equal(await page.textContent('.headline'), 'setTimeout main.js:1 runs');
});

test("a script's markup stays text", async (t) => {
  const markup = '</script><!--<script><img src=x onerror="document.title=1"><b id=bold>&amp;';
  const code = `const it = { '<i id=bold>'(text) { console.log(text) } };\nit['<i id=bold>']('${markup}');`;
  const page = await openReport(t, code, { name: '<u id=bold>.js' });
  await stepUntil(page, 'It prints');
  await page.locator('.log').click();
  assert.deepEqual(await texts(page, '.log'), [markup]);
  assert.deepEqual(await texts(page, '.source li'), code.split('\n'));
  assert.equal((await texts(page, '.stack .call b'))[0], '<i id=bold>');
  assert.equal(await page.title(), '<u id=bold>.js · browser');
  assert.equal(await page.locator('img, #bold').count(), 0);
});

test('a run beyond the limit says what is left out', async (t) => {
  const page = await openReport(t, 'let n = 0;\nfor (let i = 0; i < 2e4; i++) n++;\nconsole.log(n);');
  await page.getByRole('slider').fill('9995');
  await stepUntil(page, 'After 10000 statements');
  await stepUntil(page, 'It prints 20000');
});
