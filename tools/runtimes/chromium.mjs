// Real Chromium: one browser, with a fresh page or a fresh realm for each run.

import fs from 'node:fs/promises';

import { chromium } from 'playwright-core';

import { runDelayedPage } from './delayed-page.mjs';
import { runPage, VIEWPORT } from './page.mjs';
import { runInRealm } from './realm.mjs';
import { runAcrossSites } from './sites.mjs';

/** Nothing but the case's own loopback server may be reached. */
const OFFLINE = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

/**
 * @param {string} executablePath
 * @returns {Promise<import('./index.mjs').Runtime>}
 */
export async function openChromium(executablePath) {
  const browser = await chromium.launch({ executablePath, args: [...OFFLINE, '--site-per-process'] });
  const context = await browser.newContext({ viewport: VIEWPORT });
  // Tabs that host realms or delayed pages, one run at a time. The first also keeps the window open between cases.
  const idle = [await context.newPage()];

  /**
   * @template T
   * @param {(tab: import('playwright-core').Page) => Promise<T>} use
   */
  async function withTab(use) {
    const tab = idle.pop() ?? (await context.newPage());
    const result = await use(tab);
    idle.push(tab);
    return result;
  }

  return {
    version: browser.version(),
    runCase: (file) => runPage(context, file),
    runAcrossSites: (file) => runAcrossSites(browser, file),
    runSteady: (file) => withTab(async (tab) => tab.evaluate(runInRealm, await fs.readFile(file, 'utf8'))),
    runDelayed: (file, delays) => withTab((tab) => runDelayedPage(tab, file, delays)),
    close: () => browser.close(),
  };
}
