// `require.resolve` can start from other folders, and `require` heeds `module.paths` and files that appear later.
const fs = require('fs');
const Module = require('module');
const { hideRoot, root, write } = require('./assets/scratch-project.js');

write({
  'a/node_modules/dep/index.js': true, 'a/file.js': true, 'b/node_modules/dep/index.js': true, 'b/file.js': true, 'b/only.js': true,
  'extra/added.js': true, 'a/note.txt': 'text', 'a/twice.spec.txt': 'text', 'a/folder/index.txt': 'text', 'a/gone.js': true,
  'a/package.json': { name: 'own', exports: './file.js', imports: { '#file': './file.js' } },
  'a/main.js': 'module.exports = { module, require };',
});
const inner = require(`${root}/a/main.js`);
function show(label, work) {
  try {
    console.log(label, hideRoot(work()));
  } catch (error) {
    console.log(label, error.code);
  }
}
process.chdir(root);
for (const paths of [[`${root}/b/deep`], ['b'], ['none', 'b', 'a'], [], undefined, 'b', [1]]) {
  for (const request of ['dep', './file', './only', `${root}/b/only`, 'own', '#file', 'fs']) {
    show(`${hideRoot(JSON.stringify(paths))} ${hideRoot(request)}`, () => inner.require.resolve(request, { paths }));
  }
}
for (const request of ['fs', './file', '..', '.hidden', 'dep']) show(`paths of ${request}`, () => inner.require.resolve.paths(request)?.[0]);

show('before module.paths grows', () => inner.require('added'));
inner.module.paths.push(`${root}/extra`);
show('after', () => inner.require('added'));

show('before the extension is known', () => inner.require('./note'));
Module._extensions['.txt'] = (module) => (module.exports = 'by .txt');
Module._extensions['.spec.txt'] = (module) => (module.exports = 'by .spec.txt');
for (const request of ['./note', './folder', './twice.spec.txt']) show(request, () => inner.require(request));

show('before it is written', () => inner.require('./late'));
write({ 'a/late.js': true });
show('after', () => inner.require('./late'));

show('before it is removed', () => inner.require('./gone'));
fs.rmSync(`${root}/a/gone.js`);
show('after', () => inner.require('./gone'));
