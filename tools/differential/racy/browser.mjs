// Styles of racy page: slow replies, several scripts, workers and buffers.

import { FIRST_FLIGHT_BYTES } from '../../runtimes/site.mjs';
import { js } from '../program.mjs';
import { heavyWork, someMs, thresholds, timer } from './common.mjs';

/** @import { Random } from '../random.mjs' */
/** @import { Dialect, Operation, Style } from './generate.mjs' */

const DATA = { 'user.json': '{"name":"Ada","id":1}', 'cart.json': '{"name":"cart","items":[1,2,3]}' };

/** @param {Random} random */
const someUrl = (random) => `'${random.pick(...Object.keys(DATA))}'`;

/** @type {Operation} */
const fetchJson = (random, then) =>
  `fetch(${someUrl(random)}).then((response) => response.json()).then((data) => { ${then('data.name')} });`;

/** @type {Operation} */
const fetchStatus = (random, then) =>
  `fetch(${random.pick(someUrl(random), "'missing.json'")}).then((response) => { ${then('response.status')} });`;

/** @type {Operation} */
const headersThenBody = (random, then) => `fetch(${someUrl(random)}).then(async (response) => {
  ${random.pick("note('headers');", `pending++; setTimeout(() => { note('spinner'); finish(); }, ${someMs(random)});`)}
  const text = await response.text();
  ${then('text.length')}
});`;

/**
 * @param {string} result An expression, which may use the `chunks` and their whole `text`.
 * @returns {Operation}
 */
const stream = (result) => (random, then) => `fetch(${someUrl(random)}).then(async (response) => {
  const reader = response.body.getReader();
  const chunks = [];
  for (let part; !(part = await reader.read()).done; ) chunks.push(new TextDecoder().decode(part.value));
  const text = chunks.join('');
  ${then(result)}
});`;

/**
 * @param {...string} extras What else the page may do with its `request`.
 * @returns {Operation}
 */
const xhr =
  (...extras) =>
  (random, then) => `{
  const request = new XMLHttpRequest();
  request.open('GET', ${someUrl(random)});
  request.onloadend = () => { ${then('request.responseText.length')} };
  request.send();
  ${random.pick(...extras)}
}`;

/** @type {Operation} */
const abortedFetch = (random, then) => `{
  const controller = new AbortController();
  const timeout = setTimeout(() => controller.abort(), ${random.pick(5, 20, 50)});
  let stage = 'no reply';
  fetch(${someUrl(random)}, { signal: controller.signal })
    .then((response) => { stage = 'no body'; return response.text(); })
    .then(() => 'loaded', () => stage)
    .then((result) => { clearTimeout(timeout); ${then('result')} });
}`;

/** @type {Style} */
const replies = {
  plain: [fetchJson, fetchJson, fetchStatus, xhr(''), stream('text.length')],
  racy: [
    headersThenBody,
    headersThenBody,
    abortedFetch,
    stream("chunks[0] === text ? 'whole' : 'in pieces'"),
    xhr(
      "request.onreadystatechange = () => request.readyState === 2 && note('headers');",
      "request.addEventListener('progress', () => note(request.responseText.endsWith('}')), { once: true });",
    ),
  ],
  independent: true,
  files: DATA,
};

/** @type {Operation} */
const message = (_, then) => `{
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => { ${then("'message'")} };
  port2.postMessage(null);
}`;

/** @type {Operation} */
const whenReady = (random, then) => {
  const [test, type] = random.pick(["=== 'loading'", 'DOMContentLoaded'], ["!== 'complete'", 'load']);
  return `new Promise((resolve) => document.readyState ${test} ? addEventListener('${type}', resolve) : resolve())
    .then(() => { ${then("'ready'")} });`;
};

/** @type {Operation} */
const insertScript = (_, then) => `{
  const script = document.createElement('script');
  script.src = 'library.js';
  script.onload = () => { ${then('library')} };
  document.head.append(script);
}`;

/** @type {Operation} */
const atOnce = (_, then) => then("'script'");

/** @type {Operation} */
const frame = (_, then) => `requestAnimationFrame(() => { ${then("'frame'")} });`;

/** @type {Operation} */
const lookForFooter = (random, then) =>
  random.pick(timer, message)(random, () => then("document.querySelector('footer') !== null"));

/** @type {Style} */
const scripts = {
  plain: [atOnce, atOnce, message, whenReady, timer, insertScript],
  racy: [lookForFooter, lookForFooter, frame],
  files: { 'library.js': "var library = 'library';\n", 'vendor.js': "var vendor = 'vendor';\n" },
};

/**
 * @param {string} script
 * @param {...string} extras What else the page may do with its `worker`.
 * @returns {Operation}
 */
const askWorker =
  (script, ...extras) =>
  (random, then) => `{
  const worker = new Worker('${script}');
  worker.onmessage = ({ data }) => {
    if (data === 'half') return note(data);
    worker.terminate();
    ${then('data')}
  };
  worker.postMessage(21);
  ${random.pick('', ...extras)}
}`;

/** @type {Style} */
const workers = {
  plain: [askWorker('double.js'), askWorker('later.js')],
  racy: [askWorker('progress.js'), askWorker('latest.js', 'setTimeout(() => worker.postMessage(22), 10);')],
  independent: true,
  files: {
    'double.js': 'onmessage = ({ data }) => postMessage(data * 2);\n',
    'later.js': 'onmessage = ({ data }) => setTimeout(() => postMessage(data), 5);\n',
    'progress.js': "postMessage('half');\nonmessage = ({ data }) => postMessage(data);\n",
    'latest.js':
      'let timeout;\nonmessage = ({ data }) => {\n  clearTimeout(timeout);\n  timeout = setTimeout(() => postMessage(data), 5);\n};\n',
  },
};

/** @type {Operation} */
const readBlob = (random, then) => `{
  const bytes = new TextEncoder().encode('draft');
  new ${random.pick('Blob([bytes])', 'Response(bytes)')}.text().then((text) => { ${then('text')} });
  bytes.fill(122);
}`;

/** @type {Operation} */
const fillBuffer = (random, then) => `{
  const bytes = new Uint8Array(4);
  pending++;
  ${random.pick(`fetch(${someUrl(random)}).then((response) => response.arrayBuffer())`, "new Blob(['data']).arrayBuffer()")}
    .then((buffer) => { bytes.set(new Uint8Array(buffer, 0, 4)); finish(); });
  ${timer(random, () => then('bytes.join()'))}
}`;

/** @type {Dialect} */
export const browser = {
  styles: {
    replies,
    fetches: { ...replies, plain: [fetchJson], racy: [headersThenBody] },
    scripts,
    workers,
    buffers: { plain: [readBlob], racy: [fillBuffer], independent: true, files: DATA },
    thresholds: { ...thresholds(fetchJson, xhr('')), files: DATA },
    work: heavyWork(
      (size) => `btoa('ab'.repeat(${size * 300_000})).length`,
      (size) => `structuredClone(new Array(${size * 20_000}).fill('row')).length`,
    ),
  },
  notes: [
    'console.log(String(text));',
    "document.querySelector('ul').appendChild(document.createElement('li')).textContent = text;",
    "document.querySelector('p').textContent = text;",
    "document.querySelector('p').dataset.first ??= text;",
    "localStorage.setItem('log', (localStorage.getItem('log') ?? '') + text + ';');",
    "sessionStorage.setItem('latest', text);",
  ],
  track: (code) => `pending++; ${code('finish();')}`,
  frame(style, note) {
    const [open, close] = style === 'scripts' ? ['</script>', ''] : ['', '</script>'];
    const opening = (/** @type {import('../program.mjs').Block} */ body) =>
      js`<!doctype html><html><head><title>Page</title></head><body><p></p><ul></ul><script>
var pending = 0;
function finish() { if (--pending === 0) dispatchEvent(new Event('idle')); }
${note}
${open}${body}${close}<footer></footer></body></html>`;
    return { prelude: {}, opening, extension: 'html' };
  },
  place(random, style, sequence) {
    if (style !== 'scripts') return sequence;
    const filler = `<!--${'x'.repeat(FIRST_FLIGHT_BYTES)}-->`;
    const between = random.pick('', filler, '<div>Text</div>'.repeat(20), '<script src="vendor.js"></script>');
    return `<script${random.pick('', '', '', ' type="module"')}>${sequence}</script>${between}`;
  },
};
