'use strict';

// Reads a `readystatechange` listener's source, to show that it does nothing while a response is loading.
//
// Chromium calls it once for each chunk, however many there are, and no number of runs shows that it does not count
// them. A listener in a form that is not known here is taken to act.

const Compiled = Function;
const { toString } = Function.prototype;

const GAP = String.raw`(?:\s|//.*\n|/\*(?:(?!\*/)[^])*\*/)*`;
const PARAMETERS = String.raw`\([\w$,\s]*\)`;
const HEAD = new RegExp(
  String.raw`^(?:async\s+)?(?:(?:${PARAMETERS}|[\w$]+)\s*=>|(?:function\s*)?[\w$]*\s*${PARAMETERS})${GAP}`,
);
const IF = new RegExp(String.raw`^\{${GAP}if\s*\(([^()]*)\)([^]*)\}$`);
const RETURN = new RegExp(String.raw`^${GAP}(?:\{${GAP})?return[ \t]*[;}\r\n]`);
const AND = /^([^()]*)&&([^]*)$/;

/** A name, a number or a comparison of two, none of which changes anything. */
const PURE = /^!?[\w$.]+(?:\s*(?:[!=]==?|[<>]=?)\s*[\w$.]+)?$/;
const COMPARISON = /^([\w$.]+)\s*([!=]=|[<>]=?)=?\s*([\w$.]+)$/;
const STATES = ['UNSENT', 'OPENED', 'HEADERS_RECEIVED', 'LOADING', 'DONE'];

/** @type {Record<string, (a: number, b: number) => boolean>} */
const OPERATORS = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** @type {(operand: string) => number} Its value while a response is loading, or -1 if that is not known. */
function valueOf(operand) {
  if (/^\d$/.test(operand)) return Number(operand);
  const member = /\.(\w+)$/.exec(operand)?.[1] ?? '';
  return STATES.indexOf(member === 'readyState' ? 'LOADING' : member);
}

/** @type {(term: string) => boolean | undefined} */
function truthOf(term) {
  const [, left = '', operator = '', right = ''] = COMPARISON.exec(term) ?? [];
  const [a, b] = [valueOf(left), valueOf(right)];
  return a < 0 || b < 0 ? undefined : OPERATORS[operator](a, b);
}

/** @type {(condition: string, value: boolean) => boolean} Whether it surely has that value, and changes nothing. */
function isSurely(condition, value) {
  const alternatives = condition.split('||').map((all) => all.split('&&').map((term) => term.trim()));
  if (!alternatives.flat().every((term) => PURE.test(term))) return false;
  return value
    ? alternatives.some((all) => all.every((term) => truthOf(term) === true))
    : alternatives.every((all) => all.some((term) => truthOf(term) === false));
}

/** @param {string} code It is compiled and never run. */
function parses(code) {
  try {
    return !!Compiled(`async () => { ${code} }`);
  } catch {
    return false;
  }
}

/** @param {unknown} listener */
function ignoresLoading(listener) {
  const source = typeof listener === 'function' ? toString.call(listener) : '';
  const head = HEAD.exec(source);
  if (head === null) return false;
  const body = source.slice(head[0].length);
  const [, condition, rest] = IF.exec(body) ?? AND.exec(body) ?? [];
  if (condition === undefined) return false;
  // Only a call or the like can follow `extends`, and only one statement, with no `else`, can follow `do`.
  if (!body.startsWith('{')) return isSurely(condition, false) && parses(`(class extends ${rest} {})`);
  if (isSurely(condition, true)) return RETURN.test(rest);
  return isSurely(condition, false) && parses(`do ${rest}\nwhile (0)`);
}

module.exports = { ignoresLoading };
