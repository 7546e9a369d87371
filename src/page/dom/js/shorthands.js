'use strict';

// CSS shorthands. Those that just list sides or axes are split into their longhands, and joined again when written.
// Splitting any other takes its grammar, so it is kept whole, and what overlaps it cannot be read.

/** @type {(pattern: string, parts?: string) => string[]} */
const each = (pattern, parts = 'top right bottom left') => parts.split(' ').map((part) => pattern.replace('*', part));

/** @type {Map<string, string[]>} */
const LISTS = new Map([
  ['margin', each('margin-*')],
  ['padding', each('padding-*')],
  ['inset', each('*')],
  ['border-radius', each('border-*-radius', 'top-left top-right bottom-right bottom-left')],
  ['gap', each('*-gap', 'row column')],
  ['overflow', each('overflow-*', 'x y')],
]);

/** What each of the other shorthands sets. */
const WHOLES = new Map(
  Object.entries({
    animation: /^animation-(?!composition)/,
    background: /^background-(?!blend-mode)/,
    'background-position': /^background-position-/,
    border: /^border-(?:(?:top|right|bottom|left)(?:-(?:color|style|width))?$|color|style|width|image)/,
    ...Object.fromEntries(each('*').map((side) => [`border-${side}`, RegExp(`^border-${side}-(?:color|style|width)`)])),
    ...Object.fromEntries(
      ['color', 'style', 'width'].map((part) => [
        `border-${part}`,
        RegExp(`^border-(?:top|right|bottom|left)-${part}`),
      ]),
    ),
    'border-image': /^border-image-/,
    'column-rule': /^column-rule-/,
    columns: /^column-(?:count|width)/,
    container: /^container-/,
    flex: /^flex-(?:basis|grow|shrink)/,
    'flex-flow': /^flex-(?:direction|wrap)/,
    font: /^(?:font-(?!palette|synthesis)|line-height)/,
    grid: /^grid-(?:auto|template)/,
    'grid-area': /^grid-(?:column|row)(?:$|-start|-end)/,
    'grid-column': /^grid-column-(?:start|end)/,
    'grid-row': /^grid-row-(?:start|end)/,
    'grid-template': /^grid-template-/,
    'inset-block': /^inset-block-/,
    'inset-inline': /^inset-inline-/,
    'list-style': /^list-style-/,
    'margin-block': /^margin-block-/,
    'margin-inline': /^margin-inline-/,
    mask: /^mask-(?!type)/,
    offset: /^offset-/,
    outline: /^outline-(?!offset)/,
    'overscroll-behavior': /^overscroll-behavior-[xy]/,
    'padding-block': /^padding-block-/,
    'padding-inline': /^padding-inline-/,
    'place-content': /^(?:align|justify)-content/,
    'place-items': /^(?:align|justify)-items/,
    'place-self': /^(?:align|justify)-self/,
    'text-decoration': /^text-decoration-(?!skip)/,
    'text-emphasis': /^text-emphasis-(?!position)/,
    'text-wrap': /^text-wrap-/,
    transition: /^transition-/,
  }),
);

/** @type {Map<string, string>} The list that each longhand is in. */
const LIST_OF = new Map([...LISTS].flatMap(([name, longhands]) => longhands.map((longhand) => [longhand, name])));

/**
 * Whether setting `name` replaces `other`.
 * @type {(name: string, other: string) => boolean}
 */
const covers = (name, other) => LIST_OF.get(other) === name || (WHOLES.get(name)?.test(other) ?? false);

/** @param {string} name */
const isShorthand = (name) => LISTS.has(name) || WHOLES.has(name);

/**
 * A value's words, where brackets keep theirs together.
 * @param {string} value
 */
function wordsOf(value) {
  const words = [''];
  let depth = 0;
  for (const character of value) {
    depth += Number(character === '(') - Number(character === ')');
    if (depth === 0 && character.trim() === '') words.push('');
    else words[words.length - 1] += character;
  }
  return words.filter(Boolean);
}

/**
 * Each longhand with its value, if `name` is a list that can be split. Too many values give none.
 * @type {(name: string, value: string) => [string, string][] | undefined}
 */
function split(name, value) {
  const longhands = LISTS.get(name);
  if (longhands === undefined || /var\(|env\(|\//i.test(value)) return undefined;
  const words = wordsOf(value);
  if (words.length > longhands.length) return [];
  return longhands.map((longhand, index) => [longhand, words[index] ?? words[index - 2] ?? words[0]]);
}

/**
 * The shortest value that `split` would make these of, unless one is absent or cannot stand in a list.
 * @type {(values: (string | undefined)[]) => string | undefined}
 */
function join(values) {
  if (values.some((value) => value === undefined || /var\(|env\(/i.test(value) || wordsOf(value).length > 1))
    return undefined;
  const words = [...values];
  while (words.length > 1 && words.at(-1) === words[Math.max(words.length - 3, 0)]) words.pop();
  return words.length > 1 && words.some((word) => /^(?:inherit|initial|revert|unset)/.test(`${word}`))
    ? undefined
    : words.join(' ');
}

module.exports = { LISTS, LIST_OF, covers, isShorthand, join, split };
