// Styles of racy program for Node: files, buffers, sockets and workers.

import { js } from '../program.mjs';
import { heavyWork, someMs, thresholds } from './common.mjs';

/** @import { Random } from '../random.mjs' */
/** @import { Dialect, Operation, Style } from './generate.mjs' */

const DATA = { 'a.txt': 'alpha', 'b.txt': 'bravo!!', 'source.txt': 'from the source' };

/** @param {Random} random */
const someFile = (random) => random.pick("'a.txt'", "'a.txt'", "'a.txt'", "'b.txt'", "'new.txt'");
/** @param {Random} random */
const someText = (random) => random.pick("'one'", "'second'", "'the third'", "'long '.repeat(4000)");

/**
 * A file call in its callback, promise or `Sync` form.
 * @param {string} name
 * @param {(random: Random) => string[]} argumentsOf
 * @param {string} [result] An expression, which may use the call's `value`.
 * @returns {Operation}
 */
const fileCall =
  (name, argumentsOf, result = `'${name}'`) =>
  (random, then) => {
    const [list, form] = [argumentsOf(random), random.pick('callback', 'callback', 'promise', 'sync')];
    if (form === 'callback')
      return `fs.${name}(${list}, (error, value) => { ${then(`error ? error.code : ${result}`)} });`;
    if (form === 'promise') {
      return `fs.promises.${name}(${list}).then((value) => ${result}, (error) => error.code)
        .then((result) => { ${then('result')} });`;
    }
    return `{
      let result;
      try { const value = fs.${name}Sync(${list}); result = ${result}; } catch (error) { result = error.code; }
      ${then('result')}
    }`;
  };

const read = fileCall('readFile', (random) => [someFile(random), "'utf8'"], "value.length + ':' + value.slice(0, 9)");
const write = fileCall('writeFile', (random) => [someFile(random), someText(random)]);
const append = fileCall('appendFile', (random) => [someFile(random), someText(random)]);
const copy = fileCall('copyFile', (random) => [
  random.pick("'source.txt'", "'b.txt'"),
  random.pick("'a.txt'", "'new.txt'"),
]);
const rename = fileCall('rename', (random) => random.pick(["'a.txt'", "'new.txt'"], ["'b.txt'", "'a.txt'"]));
const unlink = fileCall('unlink', (random) => [someFile(random)]);
const stat = fileCall('stat', (random) => [someFile(random)], 'value.size');

/** @type {Operation} */
const increment = (_, then) => `fs.readFile('a.txt', 'utf8', (error, text) => {
  fs.writeFile('a.txt', (text || '') + '+1', () => { ${then("'saved'")} });
});`;

/** @type {Operation} */
const writeStream = (random, then) =>
  `fs.createWriteStream(${someFile(random)}).on('close', () => { ${then("'closed'")} }).end(${someText(random)});`;

/** @type {Operation} */
const writeAndForget = (random, then) => `fs.writeFile('a.txt', ${someText(random)}, () => {}); ${read(random, then)}`;

/** @type {Style} */
const files = {
  plain: [read, read, write, write, append, copy, rename, unlink, stat, increment, writeStream],
  racy: [writeAndForget, write, read, copy],
  files: DATA,
};

/**
 * A call that uses a buffer, and code that touches it: in the callback, or too soon.
 * @param {boolean} tooSoon
 * @returns {Operation}
 */
const useBuffer = (tooSoon) => (random, then) => {
  const [call, touch] = random.pick(
    ["fs.read(fs.openSync('source.txt', 'r'), buffer, 0, 4, 0,", "note('saw ' + buffer);"],
    ["fs.read(fs.openSync('source.txt', 'r'), buffer, 0, 4, 0,", "buffer.write('zz');"],
    ["fs.write(fs.openSync('out.txt', 'w'), buffer, 0, 4, 0,", "buffer.fill('z');"],
    ["fs.writeFile('out.txt', buffer,", "buffer.fill('z');"],
    ["fs.appendFile('b.txt', buffer,", 'buffer[0] = 90;'],
  );
  const soon = random.pick(
    touch,
    `console.log('started'); ${touch}`,
    `process.nextTick(() => { ${touch} });`,
    `setImmediate(() => { ${touch} });`,
    `setTimeout(() => { ${touch} }, ${someMs(random)});`,
  );
  const [inside, after] = tooSoon ? ['', soon] : [touch, ''];
  return `{ const buffer = Buffer.from('....'); ${call} () => { ${inside} ${then('buffer')} }); ${after} }`;
};

/** @type {Style} */
const buffers = { plain: [useBuffer(false)], racy: [useBuffer(true)], files: DATA };

/**
 * A server of the script's own, and one client that reads to the end.
 * @param {string[]} replies What the server may do with its `socket`.
 * @param {string[]} extras What else the script may do with its `client`.
 * @returns {Operation}
 */
const exchange = (replies, extras) => (random, then) => `{
  const server = net.createServer((socket) => { ${random.pick(...replies)} });
  server.listen(0, '127.0.0.1', () => {
    const client = net.connect(server.address().port, '127.0.0.1');
    let received = '';
    client.on('data', (chunk) => { received += chunk; });
    client.on('end', () => { server.close(); ${then('received')} });
    ${random.pick(...extras)}
  });
}`;

const REPLIES = [
  "socket.end('hello');",
  "socket.write('one'); setImmediate(() => socket.end('two'));",
  "socket.write('one'); setTimeout(() => socket.end('two'), 2);",
];

/** @type {Style} */
const sockets = {
  plain: [
    exchange(REPLIES, ['']),
    exchange(["socket.once('data', (name) => socket.end('hi ' + name));"], ["client.write('A');"]),
  ],
  racy: [
    exchange(REPLIES, ["client.on('data', (chunk) => note('chunk ' + chunk));"]),
    exchange(
      REPLIES.map((reply) => `note('accepted'); ${reply}`),
      ["client.on('connect', () => note('connected'));", "setImmediate(() => note('immediate'));"],
    ),
  ],
};

/**
 * @param {string[]} scripts
 * @param {string[]} extras What else the script may do with its `worker`.
 * @returns {Operation}
 */
const runWorker = (scripts, extras) => (random, then) => `{
  const worker = new Worker('./${random.pick(...scripts)}');
  const messages = [];
  worker.on('message', (message) => messages.push(message));
  worker.on('exit', (code) => { ${then("messages + ' exit ' + code")} });
  ${random.pick(...extras)}
}`;

const PARENT_PORT = "const { parentPort } = require('worker_threads');\n";

/** @type {Style} */
const workers = {
  plain: [runWorker(['answer.cjs', 'progress.cjs', 'fail.cjs'], [''])],
  racy: [
    runWorker(['answer.cjs'], ["worker.on('online', () => note('online')).on('message', note);"]),
    runWorker(
      ['print.cjs'],
      ['', "worker.on('message', console.log);", "worker.on('message', () => process.exit(0));"],
    ),
    runWorker(['progress.cjs'], ["worker.once('message', () => worker.terminate());", 'worker.unref();']),
    runWorker(['save.cjs'], ["worker.on('online', () => note(fs.existsSync('saved.txt')));"]),
  ],
  independent: true,
  files: {
    'answer.cjs': `${PARENT_PORT}parentPort.postMessage('answer');\n`,
    'progress.cjs': `${PARENT_PORT}parentPort.postMessage('half');\nsetTimeout(() => parentPort.postMessage('all'), 5);\n`,
    'print.cjs': `${PARENT_PORT}console.log('working');\nconsole.log('worked');\nparentPort.postMessage('done');\n`,
    'save.cjs': "require('fs').writeFileSync('saved.txt', 'result');\n",
    'fail.cjs': 'process.exit(3);\n',
  },
};

/** @type {Operation} */
const hashPassword = (random, then) =>
  `crypto.pbkdf2('secret', 'salt', ${random.pick(10, 1000, 5000)}, 4, 'sha256', (error, key) => { ${then("key.toString('hex')")} });`;

/** @type {Dialect} */
export const node10 = {
  styles: {
    files,
    'file pairs': { ...files, plain: [read, write, append, copy] },
    buffers,
    sockets,
    thresholds: { ...thresholds(read, stat, hashPassword), files: DATA },
    work: heavyWork(
      (size) => `crypto.createHash('sha256').update(Buffer.alloc(${size}e6)).digest('hex').length`,
      (size) => `Buffer.alloc(${size}e6, 'ab').toString('base64').length`,
    ),
  },
  notes: [
    'console.log(text);',
    'console.log(text);',
    "fs.appendFileSync('log.txt', text + '\\n');",
    "fs.writeFileSync('latest.txt', String(text));",
    'process.exitCode = String(text).length % 2;',
  ],
  track: (code) => code(''),
  frame: (_, note) => ({
    prelude: {
      ...Object.fromEntries(['fs', 'net', 'crypto'].map((name) => [name, `const ${name} = require('${name}');`])),
      Worker: "const { Worker } = require('worker_threads');",
      note,
    },
    opening: (body) => js`${body}`,
    extension: 'js',
  }),
};

/** @type {Dialect} */
export const node = { ...node10, styles: { ...node10.styles, workers } };
