'use strict';
// What `stat` and `readdir` give back.

const { S_IFBLK, S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFMT, S_IFREG, S_IFSOCK } = require('native:fs').constants;

const FIELDS = ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks'];
const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];
/** In the order of the `UV_DIRENT_` constants. */
const KINDS = [0, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK];
const type = Symbol('type');

/** @type {(entry: any) => number} */
const kindOf = (entry) => (type in entry ? KINDS[entry[type]] : Number(entry.mode) & S_IFMT);

class Entry {
  isFile() {
    return kindOf(this) === S_IFREG;
  }

  isDirectory() {
    return kindOf(this) === S_IFDIR;
  }

  isSymbolicLink() {
    return kindOf(this) === S_IFLNK;
  }

  isFIFO() {
    return kindOf(this) === S_IFIFO;
  }

  isSocket() {
    return kindOf(this) === S_IFSOCK;
  }

  isCharacterDevice() {
    return kindOf(this) === S_IFCHR;
  }

  isBlockDevice() {
    return kindOf(this) === S_IFBLK;
  }
}

class Stats extends Entry {}
class BigIntStats extends Entry {}

class Dirent extends Entry {
  /**
   * @param {string} name
   * @param {number} kind One of the `UV_DIRENT_` constants.
   * @param {string} parentPath
   */
  constructor(name, kind, parentPath) {
    super();
    this.name = name;
    this.parentPath = parentPath;
    Reflect.set(this, type, kind);
  }
}

// Each Date is made when it is first read.
for (const { prototype } of [Stats, BigIntStats]) {
  for (const name of TIMES) {
    Object.defineProperty(prototype, name, {
      enumerable: true,
      configurable: true,
      get() {
        return (this[name] = new Date(Math.round(Number(this[`${name}Ms`]))));
      },
      set(value) {
        Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}

/** @type {(name: string, kind: number, parentPath: string) => Dirent} */
const toDirent = (name, kind, parentPath) => new Dirent(name, KINDS.indexOf(kind), parentPath);

/** @type {(numbers: number[], options?: any) => any} */
function toStats(numbers, options) {
  const isBig = options?.bigint === true;
  /** @type {any} */
  const stats = isBig ? new BigIntStats() : new Stats();
  FIELDS.forEach((name, i) => (stats[name] = isBig ? BigInt(numbers[i]) : numbers[i]));
  const times = TIMES.map((name, i) => ({
    name,
    seconds: numbers[FIELDS.length + 2 * i],
    nanoseconds: numbers[FIELDS.length + 2 * i + 1],
  }));
  for (const { name, seconds, nanoseconds } of times) {
    const milliseconds = seconds * 1e3 + nanoseconds / 1e6;
    stats[`${name}Ms`] = isBig ? BigInt(Math.floor(milliseconds)) : milliseconds;
  }
  for (const { name, seconds, nanoseconds } of isBig ? times : []) {
    stats[`${name}Ns`] = BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
  }
  return stats;
}

module.exports = { Dirent, Stats, toDirent, toStats };
