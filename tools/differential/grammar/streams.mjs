// Rules for Node's streams, whose events come on ticks.

import { js } from '../program.mjs';
import { declareShared, share } from '../writer.mjs';
import { handler, prompt } from './language.mjs';

/** @import { Family, Rule, Writer } from '../writer.mjs' */

export const PRELUDE = declareShared('pipe', "new stream.PassThrough({ highWaterMark: 4 }).on('error', () => {})");

/** @type {Rule} */
function listen(w, scope) {
  const event = w.random.pick('data', 'data', 'end', 'finish', 'close', 'drain', 'error');
  const body = w.listener(event, scope, ...(event === 'data' ? ['chunk.length'] : []));
  return js`${w.shared('pipe')}.on('${event}', (chunk) => {\n${body}});`;
}

/** @type {Rule} */
function write(w, scope) {
  const callback = js`(error) => {\n${w.body('written', scope, 'error && error.code')}}`;
  const call = js`${w.shared('pipe')}.write('${w.random.pick('a', 'abcde')}', ${w.random.pick(callback, js`undefined`)})`;
  return js`console.log(${w.label('write')}, ${call});`;
}

/** @type {Rule} */
const control = (w) =>
  js`${w.shared('pipe')}.${w.random.pick('end()', 'end()', 'pause()', 'resume()', 'read()', 'destroy()', "destroy(new Error('broken'))")};`;

/** @param {Writer} w */
const later = (w) => w.random.pick('done();', 'process.nextTick(done);', 'Promise.resolve().then(() => done());');

/** @param {Writer} w */
const source = (w) => w.random.pick("stream.Readable.from(['a', 'b'])", w.shared('pipe'));

/** @type {Rule} */
function pipeline(w, scope) {
  const sink = `new stream.Writable({ write(chunk, _, done) { ${w.log('sunk', 'chunk.length')} ${later(w)} } })`;
  return js`stream.pipeline(${source(w)}, ${sink}, (error) => {\n${w.body('piped', scope, 'error && error.code')}});`;
}

/** @type {Rule} */
function iterate(w, scope) {
  const body = js`${w.body('chunk', share(scope, 2), 'chunk.length')}${w.random.pick('', '', 'break;')}`;
  return js`(async () => {\nfor await (const chunk of ${source(w)}) {\n${body}}\n${w.log('iterated')}})()${handler(w)};`;
}

/** @type {Rule} */
const finished = (w, scope) =>
  js`stream.finished(${w.shared('pipe')}, (error) => {\n${w.body('finished', scope, 'error && error.code')}});`;

/** @type {Family} */
export const streams = {
  setup: [listen, listen, listen],
  statements: [write, write, write, control, control, listen, pipeline, iterate, finished],
  promises: [prompt((w) => js`stream.promises.finished(${w.shared('pipe')})`)],
};
