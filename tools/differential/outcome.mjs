// Writes an outcome as text, which is the same whether a real runtime or renderloop had it.

import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';

import { toOutput } from '../runtimes/child.mjs';

/** @import { Outcome } from '../runtimes/index.mjs' */

/** The programs leave these alone, so they are not read from Chromium. */
const UNCOMPARED = ['location', 'cookies', 'form fields'];
/** renderloop makes no document for a script that uses none. */
const BLANK_DOCUMENT = '[document] "<!DOCTYPE html><html><head></head><body></body></html>"\n';
const MOVED = 'moved or linked ';
const LONGEST_SHOWN = 1000;

/**
 * @param {Outcome} outcome
 * @param {Record<string, string>} [files] Those that lay beside the program.
 */
export function describe({ stdout, exit, state }, files = {}) {
  const parts = Object.entries(state)
    .filter(([name]) => !UNCOMPARED.includes(name))
    .map(([name, content]) =>
      // For a file that was only moved, `explore` says where it came from, and not what it holds.
      name.startsWith(MOVED)
        ? `[${name.slice(MOVED.length)}] ${shown(name, files[String(content).slice('from '.length)])}\n`
        : `[${name}] ${shown(name, content)}\n`,
    );
  return (
    toOutput({ stdout, exit }) +
    parts
      .filter((part) => part !== BLANK_DOCUMENT)
      .sort()
      .join('')
  );
}

/**
 * What is long or is not text becomes a digest, in the words that `explore` has for one.
 * @param {string} name
 * @param {string | Buffer} content
 */
function shown(name, content) {
  const bytes = Buffer.from(name === 'document' ? String(content).replace(/<script.*?<\/script>/gs, '') : content);
  if (bytes.length <= LONGEST_SHOWN && isUtf8(bytes)) return JSON.stringify(String(bytes));
  const digest = createHash('sha256').update(bytes).digest('hex').slice(0, 16);
  return JSON.stringify(`${bytes.length} bytes whose SHA-256 begins with ${digest}`);
}
