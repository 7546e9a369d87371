// Drives the page of `renderloop serve`.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { after, before, test } from 'node:test';

import { BINARY, launchChromium, openPage } from './support.mjs';

const BATCH = `for (const n of [1, 2]) setTimeout(() => {
  console.log('timer', n);
  Promise.resolve().then(() => console.log('promise', n));
});`;

let browser, server, address;
before(async () => {
  server = spawn(BINARY, ['serve'], { stdio: ['ignore', 'pipe', 'ignore'] });
  [[address], browser] = await Promise.all([once(createInterface(server.stdout), 'line'), launchChromium()]);
});
after(() => {
  server.kill();
  return browser.close();
});

const editor = (page) => page.getByRole('textbox', { name: 'Code' });
const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
const choose = (page, name) => page.getByRole('radio', { name, exact: true }).check();
const texts = (scope, selector) => scope.locator(selector).allTextContents();

/** A page with storage of its own. The test fails if it breaks the content security policy. */
async function visit(t, link) {
  const page = await openPage(t, browser);
  const violations = [];
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && violations.push(message.text()));
  t.after(() => assert.deepEqual(violations, []));
  await page.goto(link);
  await editor(page).waitFor();
  return page;
}

async function openPlayground(t, code, ...choices) {
  const page = await visit(t, address);
  for (const choice of choices) await choose(page, choice);
  await editor(page).fill(code);
  return page;
}

/** Waits for the viewer, and steps to its end. */
async function finalLogs(page) {
  await page.locator('.stage:not([inert]) .position').waitFor();
  await page.keyboard.press('End');
  return texts(page, '.log');
}

test('Run opens the steps, which go both ways', async (t) => {
  const page = await openPlayground(t, BATCH);
  await page.keyboard.press('Control+Enter');
  assert.deepEqual(await finalLogs(page), ['timer 1', 'promise 1', 'timer 2', 'promise 2']);
  while ((await texts(page, '.log')).length === 4) await page.keyboard.press('ArrowLeft');
  assert.deepEqual(await texts(page, '.log'), ['timer 1', 'promise 1', 'timer 2']);
  await page.keyboard.press('ArrowRight');
  assert.equal((await texts(page, '.log')).length, 4);

  await choose(page, 'Edit');
  assert.equal(await editor(page).inputValue(), BATCH);
});

test('a page gets its input actions', async (t) => {
  const page = await openPlayground(t, `<button onclick="console.log('clicked')">Go</button>`, 'Node', 'Page');
  await page.getByRole('textbox', { name: 'Input actions' }).fill('10ms click button');
  await press(page, 'Run');
  assert.deepEqual(await finalLogs(page), ['clicked']);
});

test('an error is shown beside the editor', async (t) => {
  const page = await openPlayground(t, '\nlet 1;');
  await press(page, 'Run');
  assert.match(await page.innerText('.complaint'), /script\.js:2/);
  assert.ok(await editor(page).isVisible());
});

test('Compare marks the first difference, and each host opens in the viewer', async (t) => {
  const page = await openPlayground(t, BATCH);
  await press(page, 'Compare');
  await page.getByText('The first difference is on line 2.').waitFor();
  assert.deepEqual(await texts(page, '.marked'), ['promise 1', 'promise 1', 'timer 2']);
  await press(page.locator('.card').last(), 'Step through');
  assert.deepEqual(await finalLogs(page), ['timer 1', 'timer 2', 'promise 1', 'promise 2']);
});

test('Explore lists the outcomes, and each opens in the viewer', async (t) => {
  const code = `setTimeout(() => console.log('timer'));\nsetImmediate(() => console.log('immediate'));`;
  const page = await openPlayground(t, code, 'Node');
  await press(page, 'Explore');
  await page.getByText('2 outcomes: the order is not guaranteed.').waitFor();
  const seen = [];
  for (const card of await page.locator('.card').all()) {
    await press(card, 'Step through');
    assert.deepEqual(await finalLogs(page), await texts(card, 'li'));
    seen.push((await texts(card, 'li')).join());
    await choose(page, 'Edit');
  }
  assert.deepEqual(seen.sort(), ['immediate,timer', 'timer,immediate']);
});

test('a link holds the script but not the token, and opening it runs nothing', async (t) => {
  const code = `console.log('a+b & 100% é 😀 #token=x');\n`;
  const first = await openPlayground(t, code, 'Node 10');
  await first.waitForURL(/100%25/);
  const link = first.url();
  assert.ok(!link.includes(address.split('#token=')[1]));

  const page = await visit(t, link);
  assert.equal(await editor(page).inputValue(), code);
  assert.ok(await page.getByRole('radio', { name: 'Node 10' }).isChecked());
  await press(page, 'Run');
  await page.getByLabel('Address').fill(address);
  await press(page, 'Unlock');
  assert.deepEqual(await finalLogs(page), ['a+b & 100% é 😀 #token=x']);

  // Now this tab has the token, and still only a click runs the script.
  const jobs = [];
  page.on('request', (request) => request.method() === 'POST' && jobs.push(request.postDataJSON().action));
  await page.reload();
  await press(page, 'Compare');
  await page.getByText('The hosts print the same lines.').waitFor();
  assert.deepEqual(jobs, ['compare']);
});

test('markup in a script stays text', async (t) => {
  const markup = '</script></textarea><img src=x onerror=alert(1)><b id=bold>';
  const code = `console.log('${markup}'); throw new Error('${markup}');`;
  const page = await visit(t, `${address}&${new URLSearchParams({ code })}`);
  assert.equal(await page.textContent('.copy'), code);
  for (const action of ['Compare', 'Explore', 'Run']) {
    await press(page, action);
    await page.locator('body[aria-busy=false]').waitFor();
    assert.equal(await page.textContent('.printed li'), markup);
    assert.ok((await page.textContent('.complaint')).includes(markup));
    assert.equal(await page.locator('img, #bold').count(), 0);
  }
  await choose(page, 'Steps');
  assert.equal((await finalLogs(page))[0], markup);
  assert.equal(await page.locator('img, #bold').count(), 0);
});

test('the editor indents, colours and undoes', async (t) => {
  const page = await openPlayground(t, '');
  await page.keyboard.type('if (a) {\nb;\n');
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.type('}');
  assert.deepEqual(await texts(page, '.source:not(.actions) .copy > div'), ['if (a) {', '  b;', '}']);
  assert.deepEqual(await texts(page, '.source:not(.actions) .keyword'), ['if']);
  await page.keyboard.press('Control+a');
  await page.keyboard.press('Tab');
  assert.equal(await editor(page).inputValue(), '  if (a) {\n    b;\n  }');
  await page.keyboard.press('Control+z');
  assert.deepEqual(await texts(page, '.source:not(.actions) .copy > div'), ['if (a) {', '  b;', '}']);
  await page.keyboard.press('Escape');
  await page.keyboard.press('Tab');
  assert.equal(await page.locator(':focus').getAttribute('aria-label'), 'Input actions');
});

test('an example replaces the script, and Back restores it', async (t) => {
  const page = await openPlayground(t, 'mine();');
  await page.getByLabel('Examples').selectOption({ index: 1 });
  assert.notEqual(await editor(page).inputValue(), 'mine();');
  await page.goBack();
  await page.locator('.copy', { hasText: 'mine();' }).waitFor();
});
