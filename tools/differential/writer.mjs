// Writes random blocks of statements from a grammar's rules.
//
// A steady program has one possible order, however slowly it runs. The rules see to that: whatever takes time is
// followed by a spin that outlasts it, so that it is ready by the next statement. A racy program leaves most spins out.

import { Block, js } from './program.mjs';

/** @import { Code } from './program.mjs' */
/** @import { Random } from './random.mjs' */

/**
 * Where a statement stands.
 * @typedef {object} Scope
 * @property {number} size How many statements may be nested in it.
 * @property {number} nesting At most this many timers led here, each set by the one before.
 */
/** @typedef {(w: Writer, scope: Scope) => Code} Rule */
/** @typedef {(w: Writer, scope: Scope) => { code: Code, nesting: number }} PromiseRule */

/**
 * Rules that exercise one API.
 * @typedef {object} Family
 * @property {Rule[]} statements A rule that is listed twice is twice as likely.
 * @property {PromiseRule[]} [promises] Expressions that give a promise, each with its reactions' timer nesting.
 * @property {Rule[]} [setup] Statements for the top of the program, such as listeners.
 * @property {boolean} [throws] Whether it makes callbacks throw.
 */

const LONGEST_BLOCK = 7;

export class Writer {
  #labels = 0;

  /**
   * @param {Random} random
   * @param {Family[]} families
   * @param {boolean} steady
   */
  constructor(random, families, steady) {
    this.random = random;
    this.families = families;
    this.steady = steady;
  }

  /**
   * A string literal that is used nowhere else.
   * @param {string} kind
   */
  label(kind) {
    return `'${kind} ${++this.#labels}'`;
  }

  /**
   * @param {string} kind
   * @param {...string} values Expressions to print as well.
   */
  log(kind, ...values) {
    return `console.log(${[this.label(kind), ...values].join(', ')});`;
  }

  /** @param {number} ms */
  spin(ms) {
    return ms > 0 && (this.steady || this.random.chance(0.1)) ? `spin(${ms});` : '';
  }

  /**
   * One of a few variables that any part of the program may use.
   * @param {string} name
   */
  shared(name) {
    return `${name}${this.random.pick('A', 'A', 'B')}`;
  }

  /** @param {Scope} scope */
  promise(scope) {
    return this.random.pick(...this.families.flatMap(({ promises = [] }) => promises))(this, scope);
  }

  /**
   * @param {Scope} scope
   * @param {Rule} [special] A rule for about half of the statements. It may raise the nesting of those after it.
   */
  block(scope, special) {
    const { random } = this;
    const length = scope.size < 1 ? 0 : random.between(scope.size > 8 ? 3 : 1, Math.min(scope.size, LONGEST_BLOCK));
    const inner = { ...scope };
    const statements = Array.from({ length }, () => {
      inner.size = Math.round((2 * random.fraction() * (scope.size - length)) / length);
      const rule = special && random.chance(0.5) ? special : random.pick(...random.pick(...this.families).statements);
      return rule(this, inner);
    });
    return new Block(statements);
  }

  /**
   * A callback's body: it logs, runs a block, and may throw.
   * @param {string} kind
   * @param {Scope} scope
   * @param {...string} values Expressions to log.
   */
  body(kind, scope, ...values) {
    return js`${this.log(kind, ...values)}\n${this.#blockThatMayThrow(scope)}`;
  }

  /**
   * The body of a callback that any code may set off, even its own. Such bodies share a little fuel, so the program ends.
   * @param {string} kind
   * @param {Scope} scope
   * @param {...string} values Expressions to log.
   */
  listener(kind, scope, ...values) {
    const log = this.log(kind, ...values);
    return js`${log}\nif (fuel-- > 0) {\n${this.#blockThatMayThrow({ ...scope, nesting: Infinity })}}`;
  }

  /** @param {Scope} scope */
  #blockThatMayThrow(scope) {
    const block = this.block(scope);
    if (this.families.some(({ throws }) => throws) && this.random.chance(0.12)) {
      block.statements.push(js`throw new Error(${this.label('thrown')});`.pin());
    }
    return block;
  }
}

/**
 * The scope of each of several blocks that share a statement.
 * @param {Scope} scope
 * @param {number} blocks
 */
export function share(scope, blocks) {
  return { ...scope, size: Math.floor(scope.size / blocks) };
}

/**
 * The declarations behind `Writer.shared`.
 * @param {string} name
 * @param {string} [value]
 */
export function declareShared(name, value) {
  const names = [`${name}A`, `${name}B`];
  return Object.fromEntries(names.map((each) => [each, value ? `const ${each} = ${value};` : `let ${each};`]));
}
