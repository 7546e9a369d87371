'use strict';
// Every operation by its name in `fs`. A script that only reads whole files never loads this.

const contents = require('./contents.js');
const { onDescriptors, onPaths, realpathNative } = require('./names.js');

/** @typedef {(...args: any[]) => import('./steps.js').Steps} Operation */

/**
 * @param {import('./contents.js').Form} form
 * @returns {Record<string, Operation>}
 */
function operationsFor(form) {
  /** @type {(name: 'cp' | 'mkdir' | 'opendir' | 'readdir' | 'rm' | 'rmdir') => Operation} */
  const onFolders = (name) => (path, second, third) => require('./folders.js')[name](path, second, third);
  return {
    ...onPaths,
    ...onDescriptors,
    realpathNative,
    appendFile: contents.appendFile.bind(undefined, form),
    readFile: contents.readFile.bind(undefined, form),
    write: contents.write.bind(undefined, form),
    writeFile: contents.writeFile.bind(undefined, form),
    writev: contents.writev.bind(undefined, form),
    ftruncate: contents.ftruncate,
    open: contents.open,
    read: contents.read,
    readv: contents.readv,
    truncate: contents.truncate,
    cp: onFolders('cp'),
    mkdir: onFolders('mkdir'),
    opendir: onFolders('opendir'),
    readdir: onFolders('readdir'),
    rm: onFolders('rm'),
    rmdir: onFolders('rmdir'),
  };
}

module.exports = {
  sync: operationsFor('sync'),
  callback: operationsFor('callback'),
  promise: operationsFor('promise'),
};
