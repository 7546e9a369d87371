// Serves a case's folder to Chromium, on loopback.

import { once } from 'node:events';
import fs from 'node:fs/promises';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** @import { Delays } from './index.mjs' */

/** `explore` takes so much of a page to come in one piece. */
export const FIRST_FLIGHT_BYTES = 14_000;

const MEDIA_TYPES = new Map([
  ['.css', 'text/css'],
  ['.html', 'text/html'],
  ['.js', 'text/javascript'],
  ['.json', 'application/json'],
  ['.mjs', 'text/javascript'],
]);

/**
 * The case is served as `/NAME.html`; a script becomes the only content of that page's body. Responses say that they
 * are UTF-8, except for a case named `charset-*`, whose files speak for themselves.
 * @param {string} file
 * @param {Delays} [delays] For each response's headers, and for the pieces of its body. A long page may stop
 *   after one of its scripts until `finishPage()`.
 */
export async function serveCase(file, delays) {
  const { dir, name, ext } = path.parse(file);
  const entry = `/${encodeURIComponent(name)}.html`;
  const source = await fs.readFile(file);
  const charset = name.startsWith('charset-') ? '' : '; charset=utf-8';
  const script = `<script${ext === '.mjs' ? ' type="module"' : ''}>${source}</script>`;
  const page = ext === '.html' ? source : `<!doctype html><html><head></head><body>${script}</body></html>`;
  let finishPage = () => {};

  const server = http.createServer(async (request, response) => {
    // Parsing removes every `..`, so the path stays below the folder.
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1');
    const body = pathname === entry ? page : await fs.readFile(path.join(dir, pathname)).catch(() => undefined);
    const type = body === undefined ? undefined : MEDIA_TYPES.get(path.extname(pathname));
    response.statusCode = body === undefined ? 404 : 200;
    response.setHeader('content-type', `${type ?? 'text/plain'}${charset}`);
    response.setHeader('cache-control', 'no-store');
    if (!delays?.longestMs) response.end(body ?? 'not found');
    else if (pathname === entry) finishPage = sendUpToScript(response, String(page), delays.seed);
    else await trickle(response, Buffer.from(body ?? 'not found'), delays.next);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const origin = `http://127.0.0.1:${port}`;
  return {
    origin,
    entry,
    url: `${origin}${entry}`,
    finishPage: () => finishPage(),
    close: () => server.close().closeAllConnections(),
  };
}

/**
 * Sends a page up to the end of one of its scripts past the first flight, or all of it.
 * @param {http.ServerResponse} response
 * @param {string} page
 * @param {number} seed
 * @returns {() => void} Sends the rest.
 */
function sendUpToScript(response, page, seed) {
  const pieces = page.slice(FIRST_FLIGHT_BYTES).split(/(?<=<\/script>)/);
  const rest = pieces.splice(1 + (seed % pieces.length)).join('');
  response.write(page.slice(0, FIRST_FLIGHT_BYTES) + pieces.join(''));
  if (!rest) response.end();
  return () => void (rest && response.end(rest));
}

/**
 * Sends the headers, most of the body and its end, each after a delay.
 * @param {http.ServerResponse} response
 * @param {Buffer} body
 * @param {() => number} nextDelay
 */
async function trickle(response, body, nextDelay) {
  const cut = Math.floor(0.85 * body.length);
  response.setHeader('content-length', body.length);
  const steps = [
    () => response.flushHeaders(),
    () => response.write(body.subarray(0, cut)),
    () => response.end(body.subarray(cut)),
  ];
  for (const step of steps) {
    const ms = nextDelay();
    if (ms > 0) await sleep(ms);
    step();
  }
}
