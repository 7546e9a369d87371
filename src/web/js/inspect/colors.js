'use strict';
// The terminal's codes that turn each style on and off.

/** @type {Record<string, number[]>} */
const colors = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
});

['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'].forEach((name, index) => {
  const bright = index === 0 ? 'gray' : `${name}Bright`;
  const background = (/** @type {string} */ color) => `bg${color[0].toUpperCase()}${color.slice(1)}`;
  colors[name] = [30 + index, 39];
  colors[bright] = [90 + index, 39];
  colors[background(name)] = [40 + index, 49];
  colors[background(bright)] = [100 + index, 49];
});

const aliases = {
  gray: ['grey', 'blackBright'],
  bgGray: ['bgGrey', 'bgBlackBright'],
  dim: ['faint'],
  strikethrough: ['crossedout', 'crossedOut', 'strikeThrough'],
  hidden: ['conceal'],
  inverse: ['swapColors', 'swapcolors'],
  doubleunderline: ['doubleUnderline'],
};
for (const [name, others] of Object.entries(aliases)) {
  for (const alias of others) Object.defineProperty(colors, alias, { value: colors[name] });
}

module.exports = colors;
