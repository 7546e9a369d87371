// A generated program is a tree: code with holes for blocks, and blocks that list more code.

/** Statements that can each be dropped, or replaced by the blocks inside it, and leave a sound program. */
export class Block {
  /** @param {Code[]} statements */
  constructor(statements) {
    this.statements = statements;
  }

  /** @returns {string} */
  toString() {
    return this.statements.map((statement) => `${statement}\n`).join('');
  }
}

/** A statement or an expression. */
export class Code {
  /**
   * @param {(string | Block)[]} parts
   * @param {boolean} [pinned] Whether it makes sense only in its own block, as an `await` does.
   */
  constructor(parts, pinned = false) {
    this.parts = parts;
    this.pinned = pinned;
  }

  pin() {
    return new Code(this.parts, true);
  }

  toString() {
    return this.parts.join('');
  }
}

/** @typedef {string | number | Code | Block | Code[]} Insert */

/**
 * Builds code from a template.
 * @param {TemplateStringsArray} texts
 * @param {...Insert} inserts
 */
export function js(texts, ...inserts) {
  return new Code(texts.flatMap((text, index) => [text, ...partsOf(inserts[index] ?? [])]));
}

/**
 * @param {Insert} insert
 * @returns {(string | Block)[]}
 */
function partsOf(insert) {
  if (Array.isArray(insert)) return insert.flatMap(partsOf);
  if (insert instanceof Code) return insert.parts;
  return [insert instanceof Block ? insert : String(insert)];
}

/** @typedef {(body: Block) => Code} Opening Starts a program's body: at once, or from some callback. */

/**
 * @typedef {object} Program
 * @property {Record<string, string>} prelude Declarations by name. Each may use those before it.
 * @property {Opening} opening
 * @property {Opening} plainOpening The simplest one that would do instead.
 * @property {Block} body
 * @property {'js' | 'mjs' | 'html'} extension
 * @property {Record<string, string>} [files] The text of each file that lies beside it.
 * @property {string[]} [sites] The other origins that serve its folder.
 * @property {string} [style] What kind of racy program it is.
 * @property {boolean} [raceFree] Whether it is a racy program that was built to have one outcome.
 */

/** @type {Opening} */
export const openAtOnce = (body) => js`console.log('start');\n${body}`;

/**
 * The program's text, with only the declarations that it uses.
 * @param {Program} program
 */
export function sourceOf({ prelude, opening, body }) {
  return Object.entries(prelude).reduceRight(
    (source, [name, declaration]) =>
      new RegExp(`(?<![\\w.'])${name}\\b`).test(source) ? `${declaration}\n${source}` : source,
    String(opening(body)),
  );
}
