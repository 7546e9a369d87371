'use strict';

const { invoke, then } = require('native:engine');
const { reportException } = require('native:host');
const { evaluateModule } = require('native:modules');
const { failToLoad } = require('native:worker');
const { addInlineModule, fetchGraph } = require('./modules.js');

/**
 * Runs a module worker's script. A graph that cannot be fetched, parsed or linked counts as not loaded.
 * @param {string} text
 * @param {string} file
 * @param {() => void} started Called once the module has run up to its first `await`.
 */
function runModule(text, file, started) {
  const name = addInlineModule({ text, file });
  const evaluate = () => {
    try {
      then(evaluateModule(name).promise, () => {}, reportException);
    } catch (error) {
      failToLoad(error);
    }
  };
  fetchGraph(name, undefined, (failure) => {
    if (failure) return failToLoad(new TypeError(`Failed to fetch module: ${failure}`));
    invoke(evaluate, undefined);
    started();
  });
}

module.exports = { runModule };
