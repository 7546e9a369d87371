// Turns a seed into a program that adds, moves and removes frames on three sites, and sends messages among them.
// `stage.js` has the steps.

import fs from 'node:fs';

import { OTHER_ORIGINS, OWN_ORIGIN } from '../../runtimes/sites.mjs';
import { Block, js } from '../program.mjs';
import { Random } from '../random.mjs';

/** @import { Opening, Program } from '../program.mjs' */

const ORIGINS = [OWN_ORIGIN, ...OTHER_ORIGINS];
const MOVES = ['src', 'href', 'replace', 'ownAssign', 'ownReplace', 'ownReload', 'ownLink', 'ownForm'];
const FRAME = '<!doctype html><script src="/stage.js"></script><body>';
const STAGE = fs.readFileSync(new URL('stage.js', import.meta.url), 'utf8');

/** @type {Opening} */
const opening = (body) => js`${FRAME}<script>direct(async (steps) => {\n${body}console.log('end');\n});</script>`;

/**
 * @param {number} seed
 * @returns {Program}
 */
export function generateWithFrames(seed) {
  const random = new Random(`frames/${seed}`);
  let urls = 0;
  const window = () => random.between(0, 59);
  const name = () => random.pick('red', 'blue', '');
  // Each has a path of its own, since a page may embed itself only once, and a form drops the query.
  const url = () => `${random.pick(OWN_ORIGIN, ...ORIGINS)}/frame-${++urls}.html`;
  const targetOrigins = () => Array.from({ length: random.between(0, 4) }, () => random.pick('*', '/', ...ORIGINS));

  /** @type {Record<string, () => unknown[]>} The arguments for each step. */
  const rules = {
    add: () => [window(), { name: name(), ...(random.chance(0.2) ? { srcdoc: FRAME } : { src: url() }) }],
    move: () => [window(), random.pick(...MOVES), url()],
    visit: () => [window(), url()],
    remove: () => [window()],
    rename: () => [window(), name()],
    renameElement: () => [window(), name()],
    pushState: () => [window(), random.between(1, 99)],
    look: () => [window(), window()],
    send: () => [window(), window(), targetOrigins()],
  };
  const kinds = [...Object.keys(rules), 'add', 'add', 'move', 'move', 'look', 'send', 'send'];
  const statements = Array.from({ length: random.between(12, 30) }, (_, index) => {
    const kind = index < 2 ? 'add' : random.pick(...kinds);
    const args = JSON.stringify(rules[kind]()).slice(1, -1).replaceAll('</', '<\\/');
    return js`await steps.${kind}(${args});`;
  });

  const pages = Array.from({ length: urls }, (_, index) => [`frame-${index + 1}.html`, FRAME]);
  const files = { 'stage.js': STAGE, ...Object.fromEntries(pages) };
  const body = new Block(statements);
  return { prelude: {}, opening, plainOpening: opening, body, extension: 'html', files, sites: OTHER_ORIGINS };
}
