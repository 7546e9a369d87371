'use strict';

// A program that is only a script runs as one inline script in an empty body.

const { evaluate, invoke } = require('native:engine');
const { defer, endOfInput } = require('../../dom/js/loader/loading.js');
const { page } = require('../../dom/js/state.js');

/** @type {(source: string, url: string, isModule: boolean, name: string) => void} */
function runProgram(source, url, isModule, name) {
  page.name = name;
  page.url = page.firstUrl = url;
  page.program = source;
  if (isModule) {
    require('../../js/modules.js').deferProgram(source, name, defer());
  } else {
    page.currentScript = 'program';
    invoke(evaluate, undefined, name, source);
    page.currentScript = null;
  }
  endOfInput('unbroken');
}

module.exports = { runProgram };
