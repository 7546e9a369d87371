'use strict';
// The files that a path may stand for: with an extension added, or a folder's entry point.

const { kindOf } = require('native:sources');
const resolve = require('../../../js/lib/path.js').resolve;
const { within } = require('./packages.js');

const USUAL_EXTENSIONS = ['.js', '.json', '.node'];

/** @type {(path: string, endings: string[]) => string | undefined} */
const firstFile = (path, endings) => endings.map((ending) => path + ending).find((file) => kindOf(file) === 'file');

/** @type {(path: string, extensions: string[]) => string | undefined} */
const asFile = (path, extensions) => firstFile(path, ['', ...extensions]);

/** @type {(folder: string, extensions: string[]) => string | undefined} */
const indexOf = (folder, extensions) => firstFile(within(folder, 'index'), extensions);

/**
 * What `main` names, or else the folder's index.
 * @type {(folder: string, main: string | undefined, extensions?: string[]) => string | undefined}
 */
function entryOf(folder, main, extensions = USUAL_EXTENSIONS) {
  const path = main && resolve(folder, main);
  return (path && (asFile(path, extensions) ?? indexOf(path, extensions))) ?? indexOf(folder, extensions);
}

module.exports = { asFile, entryOf };
