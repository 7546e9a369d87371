// Serves a case's folder to Chromium, on loopback.

import { once } from 'node:events';
import fs from 'node:fs/promises';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** @import { Delays } from './index.mjs' */

const MEDIA_TYPES = new Map([
  ['.css', 'text/css'],
  ['.html', 'text/html'],
  ['.js', 'text/javascript'],
  ['.json', 'application/json'],
  ['.mjs', 'text/javascript'],
]);

/** Makes the parser yield, for no longer than a stall could. */
const LONGEST_PAGE_DELAY_MS = 3;

/**
 * The case is served as `/NAME.html`; a script becomes the only content of that page's body. Responses say that they
 * are UTF-8, except for a case named `charset-*`, whose files speak for themselves.
 * @param {string} file
 * @param {Delays} [delays] For each response's headers, and for the pieces of its body.
 */
export async function serveCase(file, delays) {
  const { dir, name, ext } = path.parse(file);
  const entry = `/${encodeURIComponent(name)}.html`;
  const source = await fs.readFile(file);
  const charset = name.startsWith('charset-') ? '' : '; charset=utf-8';
  const script = `<script${ext === '.mjs' ? ' type="module"' : ''}>${source}</script>`;
  const page = ext === '.html' ? source : `<!doctype html><html><head></head><body>${script}</body></html>`;

  const server = http.createServer(async (request, response) => {
    // Parsing removes every `..`, so the path stays below the folder.
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1');
    const body = pathname === entry ? page : await fs.readFile(path.join(dir, pathname)).catch(() => undefined);
    const type = body === undefined ? undefined : MEDIA_TYPES.get(path.extname(pathname));
    response.statusCode = body === undefined ? 404 : 200;
    response.setHeader('content-type', `${type ?? 'text/plain'}${charset}`);
    response.setHeader('cache-control', 'no-store');
    if (!delays?.longestMs) response.end(body ?? 'not found');
    else if (pathname === entry) await trickle(response, Buffer.from(page), () => delays.next(LONGEST_PAGE_DELAY_MS));
    else await trickle(response, Buffer.from(body ?? 'not found'), delays.next);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}${entry}`, close: () => server.close().closeAllConnections() };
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
