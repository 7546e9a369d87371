// Plays a case's `.input` file to Chromium as real user input.

import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** @typedef {{ at: number, verb: string, argument: string }} Action */
/** @typedef {{ time: number, url: string, centres: Record<string, [number, number] | undefined> }} Load */

const ACTION = /^(\d+)ms\s+(click|move|key|type|scroll|navigate|reload|back|forward)(?:\s+(.+))?$/;

/**
 * @param {string} caseFile
 * @returns {Action[]}
 */
export function readActions(caseFile) {
  const file = caseFile.replace(/\.\w+$/, '.input');
  const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
  return lines.flatMap((line, index) => {
    if (/^\s*(#|$)/.test(line)) return [];
    const [, at, verb, argument = ''] = line.trim().match(ACTION) ?? [];
    if (!verb) throw new Error(`${file}:${index + 1}: expected a line that matches ${ACTION}`);
    return { at: Number(at), verb, argument };
  });
}

/**
 * The selectors of the elements that the mouse is aimed at.
 * @param {Action[]} actions
 */
export function targetsOf(actions) {
  return actions.filter(({ verb }) => verb === 'click' || verb === 'move').map(({ argument }) => argument);
}

/**
 * @param {import('playwright-core').Page} page
 * @param {Load} load
 * @param {Action} action
 */
export async function play(page, load, { at, verb, argument }) {
  const { keyboard, mouse } = page;
  await sleep(Math.max(load.time + at - Date.now(), 0));
  if (verb === 'navigate') return page.goto(new URL(argument, load.url).href);
  if (verb === 'reload') return page.reload();
  if (verb === 'back') return page.goBack();
  if (verb === 'forward') return page.goForward();
  if (verb === 'key') return keyboard.press(argument);
  if (verb === 'type') return keyboard.type(argument);
  if (verb === 'scroll') return mouse.wheel(0, Number(argument));
  const centre = load.centres[argument];
  if (!centre) throw new Error(`no element matches '${argument}' at load`);
  return verb === 'click' ? mouse.click(...centre) : mouse.move(...centre);
}
