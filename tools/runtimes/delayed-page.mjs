// Runs a page in Chromium under delays, and reads what it leaves behind.

import { collectLines, silence } from './page.mjs';
import { serveCase } from './site.mjs';

/** @import { Page } from 'playwright-core' */
/** @import { Delays, Outcome } from './index.mjs' */

/** Well within explore's default lateness. */
const LONGEST_STALL_MS = 4;

/**
 * A page that counts its unfinished operations in `pending`, and fires `idle` whenever none is left, is read as soon as
 * it is done. Any other has to fall silent first.
 * @param {Page} tab Used again for the next run, which saves starting a renderer.
 * @param {string} file
 * @param {Delays} delays
 * @returns {Promise<Outcome>}
 */
export async function runDelayedPage(tab, file, delays) {
  const site = await serveCase(file, delays);
  const lines = collectLines(tab);
  try {
    await tab.goto(site.url, { waitUntil: 'commit' });
    // The commit is announced before the parser has begun. An answer from the page comes after.
    await tab.evaluate('0');
    site.finishPage();
    const saidSo = await tab.evaluate(stallThenAwaitIdle, delays.next(LONGEST_STALL_MS));
    if (!saidSo) await silence(tab, lines);
    const state = await tab.evaluate(takeState);
    return { stdout: lines.join(''), exit: 0, state };
  } finally {
    tab.removeAllListeners('console');
    site.close();
  }
}

/**
 * Runs inside Chromium.
 * @param {number} stallMs
 * @returns {Promise<boolean>} Whether the page counts its operations.
 */
async function stallThenAwaitIdle(stallMs) {
  const page = /** @type {{ pending?: number }} */ (globalThis);
  const limit = AbortSignal.timeout(20_000);
  /** @param {string} type */
  const event = (type) =>
    new Promise((resolve, reject) => {
      addEventListener(type, resolve);
      limit.onabort = () => reject(new Error(`the page never fired ${type}`));
    });

  for (const end = performance.now() + stallMs; performance.now() < end;);
  if (document.readyState !== 'complete') await event('load');
  while (page.pending) await event('idle');
  return page.pending === 0;
}

/** Runs inside Chromium. It clears the storage, since a later run's server may get the same port. */
function takeState() {
  /** @param {Storage} storage */
  function take(storage) {
    const items = Object.keys(storage).map((key) => `${JSON.stringify(key)}: ${JSON.stringify(storage.getItem(key))}`);
    storage.clear();
    return items.sort().join('\n');
  }
  const storages = Object.entries({ localStorage: take(localStorage), sessionStorage: take(sessionStorage) });
  return {
    document: `<!DOCTYPE html>${document.documentElement.outerHTML}`,
    ...Object.fromEntries(storages.filter(([, items]) => items)),
  };
}
