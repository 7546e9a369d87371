'use strict';
// How inspect shows an error: its stack, then the properties that the stack does not tell.

/** @typedef {InstanceType<typeof import('./shapes.js').Shape>} Shape */

const FRAME = '\n    at';
/** A run of frames that an error shares with its cause is folded from this length on. */
const SHORTEST_FOLD = 4;

/** @param {any} error */
function stackOf(error) {
  const { stack } = error;
  return typeof stack === 'string' && stack ? stack : Error.prototype.toString.call(error);
}

/**
 * Puts the name of the error's class in the stack's first line, if it is not there.
 * @type {(stack: string, shape: Shape) => string}
 */
function withClassName(stack, shape) {
  const name = shape.value.name ?? shape.className ?? 'Error';
  const title = shape.title();
  if (shape.className === null) return stack.replace(/^\w*Error/, (type) => `[${type}: null prototype]`);
  if (typeof name !== 'string' || !name.endsWith('Error') || title === name) return stack;
  if (!stack.startsWith(name) || !['', ':', '\n'].includes(stack.charAt(name.length))) return stack;
  return (title.includes(name) ? title : `${title} [${name}]`) + stack.slice(name.length);
}

/** @type {(stack: string, cause: unknown) => string} */
function withSharedFramesFolded(stack, cause) {
  if (!(cause instanceof Error)) return stack;
  const [head, ...frames] = stack.split(FRAME);
  const theirs = stackOf(cause).split(FRAME).slice(1);
  for (let start = 0; start < frames.length; start++) {
    const offset = theirs.indexOf(frames[start]);
    let length = 0;
    while (offset >= 0 && start + length < frames.length && frames[start + length] === theirs[offset + length])
      length++;
    if (length < SHORTEST_FOLD) continue;
    frames[start] += `\n    ... ${length - 2} lines matching cause stack trace ...`;
    frames.splice(start + 1, length - 2);
    break;
  }
  return [head, ...frames].join(FRAME);
}

/** @param {Shape} shape */
function errorShape(shape) {
  const { value: error, printer } = shape;
  const stack = stackOf(error);
  if (!printer.options.showHidden) {
    const isTold = (/** @type {any} */ key) =>
      ['name', 'message', 'stack'].includes(key) && (typeof error[key] !== 'string' || stack.includes(error[key]));
    shape.keys = shape.keys.filter((key) => !isTold(key));
  }
  if (Object.hasOwn(error, 'cause') && !shape.keys.includes('cause')) shape.keys.push('cause');
  if (Array.isArray(error.errors) && Object.hasOwn(error, 'errors') && !shape.keys.includes('errors')) {
    shape.keys.push('errors');
  }
  const named = withClassName(stack, shape);
  const messageEnd = error.message ? named.indexOf(error.message) + String(error.message).length : 0;
  const hasFrames = named.includes(FRAME, messageEnd);
  shape.label = printer.indented(hasFrames ? withSharedFramesFolded(named, error.cause) : `[${named}]`);
}

module.exports = { errorShape };
