// Rules for the language's own asynchrony, which every host shares.

import { js } from '../program.mjs';
import { declareShared, share } from '../writer.mjs';

/** @import { Family, PromiseRule, Rule, Scope, Writer } from '../writer.mjs' */

export const PRELUDE = {
  fuel: 'let fuel = 8;',
  // The engines word their own errors differently, so only the name counts.
  show: `function show(value) {
    if (!(value instanceof Error)) return String(JSON.stringify(value));
    return value.name === 'Error' ? value.message : value.name;
  }`,
  deferred: `function deferred() {
    const gate = {};
    gate.promise = new Promise((resolve, reject) => Object.assign(gate, { resolve, reject }));
    return gate;
  }`,
  Derived: 'class Derived extends Promise {}',
  ...declareShared('gate', 'deferred()'),
  ...declareShared('lost'),
};

/**
 * A rule for a promise that settles with no timer in between.
 * @param {Rule} rule
 * @returns {PromiseRule}
 */
export const prompt = (rule) => (w, scope) => ({ code: rule(w, scope), nesting: scope.nesting });

/** @type {PromiseRule} */
const resolved = prompt((w) => js`Promise.resolve(${w.label('value')})`);

/** @type {PromiseRule} */
const rejected = prompt((w) => js`Promise.reject(new Error(${w.label('reason')}))`);

/** @type {PromiseRule} */
function constructed(w, scope) {
  const inner = w.promise(share(scope, 2));
  const executor = w.body('executor', share(scope, 2));
  return { ...inner, code: js`new Promise((resolve) => {\nresolve(${inner.code});\n${executor}})` };
}

/** @type {PromiseRule} */
const thenable = prompt((w, scope) => {
  const settle = w.random.pick('resolve(1);', 'resolve(Promise.resolve(2));', "reject(new Error('refused'));");
  return js`Promise.resolve({ then(resolve, reject) {\n${settle}\n${w.body('thenable', scope)}} })`;
});

/**
 * @param {...string} names
 * @returns {PromiseRule}
 */
const combinator =
  (...names) =>
  (w, scope) => {
    const rule = scope.size > 0 ? w.promise.bind(w) : resolved.bind(null, w);
    const [first, second] = [rule(share(scope, 3)), rule(share(scope, 3))];
    const code = js`Promise.${w.random.pick(...names)}([${first.code}, ${second.code}])`;
    return { code, nesting: Math.max(first.nesting, second.nesting) };
  };

/**
 * Appends reactions to a promise.
 * @param {Writer} w
 * @param {Scope} scope
 * @param {ReturnType<PromiseRule>} start
 * @param {number} links
 */
export function chain(w, scope, start, links) {
  let { code, nesting } = start;
  for (let link = 0; link < links; link++) {
    const inner = { ...share(scope, links), nesting };
    const method = w.random.pick('then', 'then', 'then', 'catch', 'finally');
    const [parameter, ...values] = method === 'finally' ? [''] : ['value', 'show(value)'];
    const body = w.body(method, inner, ...values);
    const result = w.random.chance(0.25) ? w.promise({ ...inner, size: 0 }) : undefined;
    code = js`${code}.${method}((${parameter}) => {\n${body}${result ? js`return ${result.code};\n` : ''}})`;
    nesting = result?.nesting ?? nesting;
  }
  return js`${code}${handler(w)};`;
}

/**
 * Ends a chain. Rejections are left unhandled only in programs that are about errors.
 * @param {Writer} w
 */
export function handler(w) {
  const careless = w.families.some(({ throws }) => throws) && w.random.chance(0.6);
  return careless ? '' : `.catch((error) => console.log(${w.label('rejected')}, show(error)))`;
}

/** @type {Rule} */
const reactions = (w, scope) => chain(w, scope, w.promise(share(scope, 3)), w.random.between(1, 3));

/** @type {Rule} */
const reaction = (w, scope) => js`Promise.resolve().then(() => {\n${w.body('promise', scope)}})${handler(w)};`;

/** @type {Rule} */
export const microtask = (w, scope) => js`queueMicrotask(() => {\n${w.body('microtask', scope)}});`;

/** @type {Rule} */
export const reject = (w) => js`${w.shared('lost')} = Promise.reject(new Error(${w.label('lost')}));`;

/** @type {Rule} */
export function handleLate(w, scope) {
  const lost = w.shared('lost');
  return js`if (${lost}) ${lost}.catch((error) => {\n${w.body('found', scope, 'show(error)')}});`;
}

/** @type {Family} */
export const promises = {
  statements: [reaction, reaction, reactions, reactions, (w) => js`${w.log('sync')}`],
  promises: [resolved, resolved, resolved, rejected, constructed, thenable, combinator('all', 'race')],
};

/** @type {Family} */
export const newerPromises = { statements: [microtask, microtask], promises: [combinator('allSettled', 'any')] };

/** Promises that one callback settles and another waits for. @type {Family} */
export const gates = {
  statements: [
    (w) => js`${w.shared('gate')}.resolve(${w.label('opened')});`,
    (w, scope) => {
      if (!w.families.some(({ throws }) => throws)) return reactions(w, scope);
      return js`${w.shared('gate')}.reject(new Error(${w.label('shut')}));`;
    },
    (w, scope) => chain(w, scope, { code: js`${w.shared('gate')}.promise`, nesting: Infinity }, 1),
  ],
  promises: [(w) => ({ code: js`${w.shared('gate')}.promise`, nesting: Infinity })],
};

/** @type {Rule} */
function awaiting(w, scope) {
  if (w.random.chance(0.25)) return js`await null;\n${w.log('resumed')}`.pin();
  const { code, nesting } = w.promise(scope);
  scope.nesting = nesting;
  const log = js`console.log(${w.label('awaited')}, show(await ${code}));`;
  return (w.random.chance(0.5) ? log : js`try {\n${log}\n} catch (error) {\n${w.log('caught', 'show(error)')}}`).pin();
}

/** @type {PromiseRule} */
function asyncCall(w, scope) {
  const block = w.block({ ...scope, size: scope.size + 1 }, awaiting);
  const result = w.random.pick('', '', 'return 1;', 'return Promise.resolve(2);', 'return await Promise.resolve(3);');
  return { code: js`(async () => {\n${w.log('async')}\n${block}${result}})()`, nesting: Infinity };
}

/** @type {Rule} */
function yielding(w, scope) {
  if (w.random.chance(0.3)) return awaiting(w, scope);
  const value = w.random.pick(
    ' 1',
    ' Promise.resolve(2)',
    '* [3, Promise.resolve(4)]',
    '* (async function* () { yield 5; })()',
  );
  return js`yield${value};\n${w.log('yielded')}`.pin();
}

/** @type {Rule} */
function asyncGenerator(w, scope) {
  const inner = { size: Math.floor(scope.size / 2), nesting: Infinity };
  const block = w.block({ ...inner, size: inner.size + 2 }, yielding);
  const generator = js`const items = (async function* () {\ntry {\n${block}} finally {\n${w.log('cleanup')}}})();`;
  if (w.random.chance(0.5)) {
    const body = js`${w.body('item', inner, 'show(item)')}${w.random.pick('', '', 'break;')}`;
    const loop = js`for await (const item of items) {\n${body}}`;
    return js`(async () => {\n${generator}\n${loop}\n${w.log('looped')}})()${handler(w)};`;
  }
  const calls = Array.from({ length: w.random.between(2, 4) }, () => {
    const call = w.random.pick('next()', 'next()', 'next()', 'return(6)', "throw(new Error('stop'))");
    return js`items.${call}.then((step) => console.log(${w.label('step')}, show(step.value), step.done))${handler(w)};\n`;
  });
  return js`{\n${generator}\n${calls}}`;
}

/** @type {Rule} */
const asyncFunction = (w, scope) => chain(w, share(scope, 4), asyncCall(w, scope), w.random.between(0, 1));

/** @type {Family} */
export const asyncFunctions = { statements: [asyncFunction, asyncFunction, asyncFunction, asyncGenerator] };

/** @type {Rule} */
function disposing(w, scope) {
  const body = w.body('disposed', { ...share(scope, 2), nesting: Infinity });
  const resource = w.random.pick(
    js`{ async [Symbol.asyncDispose]() {\n${body}} }`,
    js`{ [Symbol.dispose]() {\n${body}} }`,
    js`null`,
  );
  const use = js`{\nawait using resource = ${resource};\n${w.block(share(scope, 2))}}`;
  return js`(async () => {\n${use}\n${w.log('after using')}})()${handler(w)};`;
}

/** @type {Rule} */
function loopOverPromises(w, scope) {
  const body = w.body('element', { ...share(scope, 2), nesting: Infinity }, 'show(element)');
  const loop = js`for await (const element of [${w.promise(share(scope, 2)).code}, 1]) {\n${body}${w.random.pick('', 'break;')}}`;
  return js`(async () => {\n${loop}\n${w.log('looped')}})()${handler(w)};`;
}

/** @type {Family} */
export const rarePromises = {
  statements: [disposing, loopOverPromises],
  promises: [
    prompt((w) => js`Derived.resolve(${w.random.pick('1', 'Promise.resolve(2)', 'Derived.resolve(3)')})`),
    prompt((w) => js`Promise.try(() => ${w.random.pick('1', 'Promise.resolve(2)', 'missing')})`),
    prompt(
      (w) => js`Array.fromAsync(${w.random.pick('[1, Promise.resolve(2)]', '(async function* () { yield 3; })()')})`,
    ),
  ],
};

/** A generator that is resumed by promises, as `await` was once emulated. @type {Family} */
export const coroutines = {
  statements: [
    (w, scope) => {
      const block = w.block({ size: scope.size + 1, nesting: Infinity }, (_, inner) =>
        js`console.log(${w.label('sent')}, show(yield ${w.promise(inner).code}));`.pin(),
      );
      return js`(function resume(steps, sent) {
        const { done, value } = steps.next(sent);
        if (!done) value.then((result) => resume(steps, result))${handler(w)};
      })((function* () {\n${block}})());`;
    },
  ],
};
