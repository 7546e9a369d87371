// Cuts a program down while it keeps some property.

import { Block, Code } from './program.mjs';

/** @import { Program } from './program.mjs' */

/**
 * @param {Program} program
 * @param {(candidate: Program) => Promise<boolean>} holds
 * @returns {Promise<Program>} A program for which it holds, and no longer would after any one more cut.
 */
export async function shrink(program, holds) {
  let smallest = program;
  for (let previous; previous !== smallest;) {
    previous = smallest;
    let candidates = cutsOf(smallest);
    for (let index = 0; index < candidates.length;) {
      if (await holds(candidates[index])) {
        smallest = candidates[index];
        candidates = cutsOf(smallest);
      } else {
        index += 1;
      }
    }
  }
  return smallest;
}

/**
 * @param {Program} program
 * @returns {Program[]}
 */
function cutsOf(program) {
  const plain = program.opening === program.plainOpening ? [] : [{ ...program, opening: program.plainOpening }];
  return [...plain, ...cutsOfBlock(program.body).map((body) => ({ ...program, body }))];
}

/**
 * The larger cuts come first: whole statements, then their shells, then what is inside them.
 * @param {Block} block
 * @returns {Block[]}
 */
function cutsOfBlock({ statements }) {
  /** @param {(statement: Code) => Code[][]} replacementsOf */
  const replacing = (replacementsOf) =>
    statements.flatMap((statement, index) =>
      replacementsOf(statement).map((replacement) => new Block(statements.toSpliced(index, 1, ...replacement))),
    );
  return [...replacing(() => [[]]), ...replacing(contentsOf), ...replacing(cutsInside)];
}

/** @param {Code} statement */
function contentsOf({ parts }) {
  return parts
    .flatMap((part) => (part instanceof Block ? [part.statements.filter(({ pinned }) => !pinned)] : []))
    .filter((contents) => contents.length > 0);
}

/** @param {Code} statement */
function cutsInside({ parts, pinned }) {
  return parts.flatMap((part, index) =>
    part instanceof Block ? cutsOfBlock(part).map((cut) => [new Code(parts.with(index, cut), pinned)]) : [],
  );
}
