// Runs a case in Chromium as a top-level page, and collects its `console.log` lines.

import { setTimeout as sleep } from 'node:timers/promises';

import { play, readActions, targetsOf } from './input.mjs';
import { serveCase } from './site.mjs';

/** @import { BrowserContext, Page } from 'playwright-core' */

/** A page never says that it is done. It counts as done when it has logged nothing for this long. */
const SILENCE_MS = 400;
const LIMIT_MS = 20_000;
const LOAD_MARK = 'recorder:load ';

export const VIEWPORT = { width: 800, height: 600 };

/**
 * @param {BrowserContext} context
 * @param {string} file
 */
export async function runPage(context, file) {
  const site = await serveCase(file);
  const page = await context.newPage();
  try {
    const lines = collectLines(page);
    await visit(page, site.url, file);
    await silence(page, lines);
    return lines.join('');
  } finally {
    await page.close();
    site.close();
  }
}

/**
 * Loads a case, and plays its input.
 * @param {Page} page
 * @param {string} url
 * @param {string} file
 */
export async function visit(page, url, file) {
  const actions = readActions(file);
  const load = await open(page, url, targetsOf(actions));
  await Promise.all(actions.map((action) => play(page, load, action)));
}

/**
 * A list that grows as the page logs.
 * @param {Page} page
 */
export function collectLines(page) {
  /** @type {string[]} */
  const lines = [];
  page.on('console', (message) => message.type() === 'log' && lines.push(`${message.text()}\n`));
  return lines;
}

/**
 * Navigates, and waits for the load event. The page reports its layout from there, since a later question would
 * queue behind the case's own long tasks.
 * @param {Page} page
 * @param {string} url
 * @param {string[]} selectors
 * @returns {Promise<import('./input.mjs').Load>}
 */
async function open(page, url, selectors) {
  await page.addInitScript(announceLoad, { mark: LOAD_MARK, selectors });
  const [announcement] = await Promise.all([
    page.waitForEvent('console', (message) => message.text().startsWith(LOAD_MARK)),
    page.goto(url, { waitUntil: 'commit' }),
  ]);
  return { ...JSON.parse(announcement.text().slice(LOAD_MARK.length)), url };
}

/**
 * Runs inside Chromium, before the case.
 * @param {{ mark: string, selectors: string[] }} request
 */
function announceLoad({ mark, selectors }) {
  /** @param {string} selector */
  function centre(selector) {
    const box = document.querySelector(selector)?.getBoundingClientRect();
    return [selector, box && [(box.left + box.right) / 2, (box.top + box.bottom) / 2]];
  }
  if (window !== top) return;
  addEventListener('load', () => {
    console.debug(mark + JSON.stringify({ time: Date.now(), centres: Object.fromEntries(selectors.map(centre)) }));
  });
}

/**
 * @param {Page} page
 * @param {unknown[]} lines Grows as the page logs.
 * @param {{ ask?: () => Promise<unknown>, ms?: number }} [options] `ask` puts a question to all that may still log.
 */
export async function silence(page, lines, { ask = () => page.evaluate('0'), ms = SILENCE_MS } = {}) {
  const limit = Date.now() + LIMIT_MS;
  for (let heard = -1; heard < lines.length;) {
    heard = lines.length;
    await sleep(ms);
    // A page that is busy, or starved of CPU, is not silent: it has to answer. So does the one that replaces it.
    const answer = ask().catch(() => (heard = -1));
    await Promise.race([answer, sleep(Math.max(limit - Date.now(), 0), null, { ref: false })]);
    if (Date.now() >= limit) throw new Error(`the page was still running after ${LIMIT_MS / 1000} s`);
  }
}
