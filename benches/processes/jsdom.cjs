// Runs a script in an empty jsdom page. The arguments are the folder of the jsdom package, and the script.
const { readFileSync } = require('node:fs');
const { resolve } = require('node:path');

const [folder, script] = process.argv.slice(2);
const { JSDOM } = require(resolve(folder));
const { window } = new JSDOM('<!doctype html><body>', { runScripts: 'outside-only' });
window.console = console;
window.eval(readFileSync(script, 'utf8'));
