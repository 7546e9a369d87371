// Rules for what the DOM schedules: observers, events along the tree, inserted scripts, and the elements' own tasks.

import { js } from '../program.mjs';
import { declareShared } from '../writer.mjs';

/** @import { Family, Rule, Writer } from '../writer.mjs' */

export const PRELUDE = {
  // Outside the document, so that no change asks for a frame.
  outer: "const outer = document.createElement('details');",
  inner: "const inner = outer.appendChild(document.createElement('input'));\ninner.type = 'checkbox';",
  runScript: `function runScript(code) {
    document.body.append(Object.assign(document.createElement('script'), { text: 'document.currentScript.code()', code }));
  }`,
  ...declareShared('observer'),
};

/** @param {Writer} w */
const element = (w) => w.random.pick('outer', 'inner');

/** @type {Rule} */
function observe(w, scope) {
  const observer = w.shared('observer');
  const kinds = w.random.pick('attributes: true', 'childList: true', 'attributes: true, childList: true');
  return js`${observer} = new MutationObserver((records) => {\n${w.listener('mutations', scope, 'records.length')}});
    ${observer}.observe(${element(w)}, { ${kinds}, subtree: ${w.random.pick('true', 'false')} });`;
}

/** @type {Rule} */
const mutate = (w) =>
  js`${element(w)}.${w.random.pick(`title = ${w.label('title')}`, "classList.toggle('on')", "append('text')")};`;

/** @type {Family} */
export const observers = {
  setup: [observe, observe],
  statements: [
    ...[mutate, mutate, mutate, mutate, observe],
    (w) => js`${w.log('taken', `${w.shared('observer')}?.takeRecords().length`)}`,
    (w) => js`${w.shared('observer')}?.disconnect();`,
  ],
};

/** @type {Rule} */
function listen(w, scope) {
  const type = w.random.pick('click', 'click', 'toggle');
  const action = w.random.pick('', '', '', 'event.preventDefault();', 'event.stopPropagation();');
  const body = w.listener(type, scope, 'inner.checked', 'event.newState');
  const options = w.random.pick('false', 'true', '{ once: true }');
  return js`${type === 'toggle' ? 'outer' : element(w)}.addEventListener('${type}', (event) => {\n${action}${body}}, ${options});`;
}

/** @type {Family} */
export const elements = {
  setup: [listen, listen, listen],
  statements: [
    listen,
    (w) => js`${element(w)}.click();`,
    () => js`outer.open = !outer.open;`,
    (w, scope) => js`runScript(() => {\n${w.body('script', scope)}});`,
  ],
};
