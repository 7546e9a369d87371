'use strict';
// The names that an ES module may import from a CommonJS file. They are needed before the file runs, so, as in Node,
// they are guessed from the ways in which people and compilers usually write exports.

const NAME = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`;
const QUOTED = String.raw`['"]([^'"\n]+)['"]`;
const REQUIRE = String.raw`require\s*\(\s*${QUOTED}\s*\)`;
const WHOLE = String.raw`\bmodule\s*\.\s*exports\s*=\s*`;

/** Each captures a name in one of its groups. */
const EXPORTS = [
  String.raw`\bexports\s*(?:\.\s*(${NAME})|\[\s*${QUOTED}\s*\])\s*=(?!=)`,
  String.raw`\bdefineProperty\s*\(\s*(?:module\s*\.\s*)?exports\s*,\s*${QUOTED}`,
];

/** Each captures the specifier of a file whose exports are passed on. */
const REEXPORTS = [
  WHOLE + REQUIRE,
  String.raw`\.\.\.\s*${REQUIRE}`,
  String.raw`\b__export(?:Star)?\s*\(\s*${REQUIRE}`,
  String.raw`${REQUIRE}\)?;?\s*Object\.keys\(${NAME}\)\.forEach`,
];

/** One key of an object literal. The comma is captured only if the value is a plain name, or there is none. */
const PROPERTY = String.raw`\s*(?:\.\.\.\s*(?:${REQUIRE}|${NAME})|(${NAME})|${QUOTED}(?=\s*:))\s*(:\s*(${NAME})?\s*)?(,)?`;

/** Strings are matched too, so that what looks like a comment inside one is kept. */
const STRING_OR_COMMENT = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\\.)|\/\/.*|\/\*[^]*?\*\//g;

/**
 * @param {string} code
 * @param {string[]} patterns
 */
function captures(code, patterns) {
  return patterns.flatMap((pattern) =>
    [...code.matchAll(new RegExp(pattern, 'gu'))].map((match) => match[1] ?? match[2]),
  );
}

/**
 * The keys of `module.exports = { … }`. Like Node, it stops at the first value that is more than a name.
 * @param {string} code
 */
function* literalKeys(code) {
  const property = new RegExp(PROPERTY, 'uy');
  for (const opening of code.matchAll(new RegExp(`${WHOLE}\\{`, 'g'))) {
    property.lastIndex = opening.index + opening[0].length;
    for (let match; (match = property.exec(code));) {
      const [, , name, quoted, colon, value, comma] = match;
      if ((name ?? quoted) && (!colon || value)) yield name ?? quoted;
      if (!comma) break;
    }
  }
}

/** @param {string} text */
function scanExports(text) {
  const code = text.replace(STRING_OR_COMMENT, '$1');
  return { names: [...captures(code, EXPORTS), ...literalKeys(code)], reexports: captures(code, REEXPORTS) };
}

module.exports = { scanExports };
