// What the tests in real Chromium share. They run the binary that `cargo build` made.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';

const target = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL('../../target', import.meta.url));

export const BINARY = process.env.RENDERLOOP_BINARY ?? path.resolve(target, 'debug/renderloop');

/** Chromium from RENDERLOOP_CHROMIUM, or else from PATH, or else the one that Playwright installed. */
export function launchChromium() {
  const onPath = (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
  return chromium.launch({ executablePath: process.env.RENDERLOOP_CHROMIUM ?? onPath.find(fs.existsSync) });
}

/**
 * A page that is closed after the test, which fails if the page had an error.
 * @param {import('node:test').TestContext} test
 * @param {import('playwright-core').Browser} browser
 */
export async function openPage(test, browser) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  test.after(async () => {
    await page.close();
    if (errors.length > 0) throw errors[0];
  });
  return page;
}

/**
 * Runs the binary in a folder with these files, which is removed after the test. Returns the folder.
 * @param {import('node:test').TestContext} test
 * @param {Record<string, string>} files
 * @param {string[]} args
 */
export function runIn(test, files, args) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'renderloop-'));
  test.after(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
  execFileSync(BINARY, args, { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  return folder;
}
