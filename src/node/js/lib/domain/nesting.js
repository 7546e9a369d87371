'use strict';
// Which domains the running code is inside. The innermost is part of the async context, so callbacks inherit it. Those
// around it last only as long as the callback that entered them.

const { turn } = require('native:async_context');
const { AsyncLocalStorage } = require('../async_hooks.js');

/**
 * One entry into a domain. Levels never change, so an earlier nesting is restored by going back to its level.
 * @typedef {{ domain: any, outer: Level | undefined }} Level
 */

const inherited = new AsyncLocalStorage();

/**
 * The last move. `outside` is what `process.domain` shows with no level: Node has `undefined` after an exit, and `null`
 * at first and after an error.
 * @type {{ level: Level | undefined, turn: number, outside: null | undefined }}
 */
let last = { level: undefined, turn: -1, outside: null };

/** @returns {Level | undefined} */
function currentLevel() {
  const domain = inherited.getStore();
  if (last.turn === turn() && last.level?.domain === domain) return last.level;
  return domain && { domain, outer: undefined };
}

/** @type {(level: Level | undefined, outside?: null) => void} */
function moveTo(level, outside) {
  inherited.enterWith(level?.domain);
  last = { level, turn: turn(), outside };
}

/**
 * The innermost level whose domain passes the test.
 * @param {(domain: any) => boolean} test
 */
function findLevel(test) {
  let level = currentLevel();
  while (level && !test(level.domain)) level = level.outer;
  return level;
}

const activeDomain = () => inherited.getStore() ?? last.outside;

/** The outermost first. */
function enteredDomains() {
  const domains = [];
  for (let level = currentLevel(); level; level = level.outer) domains.push(level.domain);
  return domains.reverse();
}

module.exports = { activeDomain, currentLevel, enteredDomains, findLevel, moveTo };
