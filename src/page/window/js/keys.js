'use strict';

// The keys of a US keyboard.

/** @typedef {{ key: string, code: string, keyCode: number, location?: number, text?: string }} Key */

/** @type {Record<string, number>} */
const NAMED = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  ContextMenu: 93,
};

/** @type {Record<string, [number, string]>} The key code, and the event field that says that it is held. */
const MODIFIERS = { Shift: [16, 'shiftKey'], Control: [17, 'ctrlKey'], Alt: [18, 'altKey'], Meta: [91, 'metaKey'] };

/** @type {[string, string, number][]} What a key types without and with Shift, its code and its key code. */
const PUNCTUATION = [
  [' ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];

const SHIFTED_DIGITS = ')!@#$%^&*(';
const LEFT = 1;

/** @type {(character: string) => [string, number]} */
function positionOf(character) {
  if (/^[a-z]$/i.test(character)) return [`Key${character.toUpperCase()}`, character.toUpperCase().charCodeAt(0)];
  const digit = Math.max('0123456789'.indexOf(character), SHIFTED_DIGITS.indexOf(character));
  if (digit >= 0) return [`Digit${digit}`, 48 + digit];
  const [, code = '', keyCode = 0] = PUNCTUATION.find(([characters]) => characters.includes(character)) ?? [];
  return [code, keyCode];
}

/**
 * Takes one character, or a name such as `Enter`.
 * @type {(name: string) => Key}
 */
function describeKey(name) {
  const key = name === 'Space' ? ' ' : name;
  if (Object.hasOwn(MODIFIERS, key)) return { key, code: `${key}Left`, keyCode: MODIFIERS[key][0], location: LEFT };
  if ([...key].length > 1) {
    const keyCode = /^F\d+$/.test(key) ? 111 + Number(key.slice(1)) : (NAMED[key] ?? 0);
    return { key, code: key, keyCode, text: key === 'Enter' ? '\r' : undefined };
  }
  const [code, keyCode] = positionOf(key);
  return { key, code, keyCode, text: key };
}

module.exports = { MODIFIERS, describeKey };
