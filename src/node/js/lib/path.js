'use strict';
// Node's `path`, for POSIX paths.

const { refuse } = require('./errors.js');
const { validateObject, validateString } = require('./validators.js');

/**
 * The segments of a path, with `.` and `..` applied. A relative path keeps the `..` that lead out of it.
 * @param {string} path
 */
function segmentsOf(path) {
  const segments = [];
  for (const segment of path.split('/')) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') segments.push(segment);
    else if (segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (path[0] !== '/') segments.push('..');
  }
  return segments;
}

/**
 * Where the last segment starts and ends, trailing slashes aside.
 * @param {string} path
 */
function lastSegment(path) {
  validateString(path, 'path');
  let end = path.length;
  while (end > 0 && path[end - 1] === '/') end--;
  return { start: end === 0 ? 0 : path.lastIndexOf('/', end - 1) + 1, end };
}

/** @param {string} path */
function isAbsolute(path) {
  validateString(path, 'path');
  return path[0] === '/';
}

/** @param {string} path */
function normalize(path) {
  const root = isAbsolute(path) ? '/' : '';
  const body = root + segmentsOf(path).join('/') || '.';
  return path.endsWith('/') && body !== '/' ? `${body}/` : body;
}

/** @param {string[]} paths */
function join(...paths) {
  for (const path of paths) validateString(path, 'path');
  return normalize(paths.filter(Boolean).join('/'));
}

/** @param {string[]} paths */
function resolve(...paths) {
  let whole = '';
  for (let i = paths.length - 1; i >= 0 && whole[0] !== '/'; i--) {
    validateString(paths[i], `paths[${i}]`);
    if (paths[i]) whole = `${paths[i]}/${whole}`;
  }
  if (whole[0] !== '/') whole = `${require('../../process/js/process.js').cwd()}/${whole}`;
  return `/${segmentsOf(whole).join('/')}`;
}

/** @type {(from: string, to: string) => string} */
function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const [here, there] = [from, to].map((path) => segmentsOf(resolve(path)));
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  return [...here.slice(shared).fill('..'), ...there.slice(shared)].join('/');
}

/** @param {string} path */
function dirname(path) {
  const { start } = lastSegment(path);
  if (start <= 1) return isAbsolute(path) ? '/' : '.';
  return start === 2 && isAbsolute(path) ? '//' : path.slice(0, start - 1);
}

/** @type {(path: string, suffix?: string) => string} */
function basename(path, suffix = '') {
  validateString(suffix, 'suffix');
  const { start, end } = lastSegment(path);
  const base = path.slice(start, end);
  if (suffix === path) return '';
  return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
}

/** @param {string} path */
function extname(path) {
  const base = basename(path);
  const dot = base.lastIndexOf('.');
  return dot > 0 && base !== '..' ? base.slice(dot) : '';
}

/** @param {string} path */
function parse(path) {
  const [base, ext, root] = [basename(path), extname(path), isAbsolute(path) ? '/' : ''];
  const dir = path.slice(0, Math.max(lastSegment(path).start - 1, 0)) || root;
  return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

/** @param {Partial<ReturnType<typeof parse>>} parts */
function format(parts) {
  validateObject(parts, 'pathObject');
  const { root, name, ext } = parts;
  const dir = parts.dir || root;
  const base = parts.base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
  if (!dir) return base;
  return dir === root ? dir + base : `${dir}/${base}`;
}

const functions = { basename, dirname, extname, format, isAbsolute, join, normalize, parse, relative, resolve };
/** @type {Record<string, any>} */
const path = {
  ...functions,
  sep: '/',
  delimiter: ':',
  toNamespacedPath: (/** @type {string} */ same) => same,
  win32: { sep: '\\', delimiter: ';' },
};
path.posix = path;
refuse(path, 'path', ['matchesGlob']);
refuse(path.win32, 'path.win32', Object.keys(functions));

module.exports = path;
