// Runs a case in Chromium with its folder served as several sites, and collects what all its windows log.
//
// The case's server is the proxy of a browser context that lasts for one run. So the sites need no ports, the storage
// starts empty, and whatever a page asks for, only that server is reached. It passes nothing on.

import { silence, VIEWPORT, visit } from './page.mjs';
import { serveCase } from './site.mjs';

/** @import { Browser, ConsoleMessage } from 'playwright-core' */

/** Longer than for one page, since a pop-up is not seen until its process has started. */
const SILENCE_MS = 1000;

export const OWN_ORIGIN = 'http://localhost';
export const OTHER_ORIGINS = ['http://other.test', 'http://third.test'];

/**
 * @param {Browser} browser
 * @param {string} file
 */
export async function runAcrossSites(browser, file) {
  const site = await serveCase(file);
  const context = await browser.newContext({
    viewport: VIEWPORT,
    proxy: { server: site.origin, bypass: '<-loopback>' },
  });
  try {
    /** @type {ConsoleMessage[]} */
    const messages = [];
    /** @type {unknown[]} A process takes long to start, so a request is a sign of life too. */
    const signs = [];
    context.on('console', (message) => message.type() === 'log' && signs.push(messages.push(message)));
    context.on('request', (request) => signs.push(request));
    const page = await context.newPage();
    await visit(page, `${OWN_ORIGIN}${site.entry}`, file);
    const frames = () => context.pages().flatMap((each) => each.frames());
    await silence(page, signs, {
      ask: () => Promise.all(frames().map((frame) => frame.evaluate('0'))),
      ms: SILENCE_MS,
    });
    // The lines of different processes need not arrive in the order of their logging.
    messages.sort((a, b) => a.timestamp() - b.timestamp());
    return messages.map((message) => `${message.text()}\n`).join('');
  } finally {
    await context.close();
    site.close();
  }
}
