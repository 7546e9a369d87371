// Real Chromium: one browser, with a fresh page or a fresh realm for each run.

import fs from 'node:fs/promises';

import { chromium } from 'playwright-core';

import { runPage } from './page.mjs';
import { runInRealm } from './realm.mjs';

/** Nothing but the case's own loopback server may be reached. */
const OFFLINE = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

/**
 * @param {string} executablePath
 * @returns {Promise<import('./index.mjs').Runtime>}
 */
export async function openChromium(executablePath) {
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  const context = await browser.newContext({ viewport: { width: 800, height: 600 } });
  // Blank pages that host realms, one run at a time. The first also keeps the window open between cases.
  const idle = [await context.newPage()];

  return {
    version: browser.version(),
    runCase: (file) => runPage(context, file),
    async runSteady(file) {
      const page = idle.pop() ?? (await context.newPage());
      const output = await page.evaluate(runInRealm, await fs.readFile(file, 'utf8'));
      idle.push(page);
      return output;
    },
    close: () => browser.close(),
  };
}
