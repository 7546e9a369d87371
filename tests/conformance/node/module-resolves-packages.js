// A package without `exports` is found by its folder. `require` goes on looking further up, and `import` does not.
const { link, probe, write } = require('./assets/scratch-project.js');

const packages = {
  bare: { 'index.js': true, 'part.js': true, 'a b.js': true, 'folder/index.js': true },
  main: { 'package.json': { main: 'start.js', module: 'no.js', browser: 'no.js' }, 'start.js': true, 'no.js': true },
  short: { 'package.json': { main: 'start' }, 'start.js': true },
  folder: { 'package.json': { main: './lib/' }, 'lib/index.js': true, 'lib/package.json': { main: 'no.js' }, 'lib/no.js': true },
  dot: { 'package.json': { main: '.' }, 'index.js': true },
  blank: { 'package.json': { main: '' }, 'index.js': true },
  number: { 'package.json': { main: 1 }, 'index.js': true, '1.js': true },
  lost: { 'package.json': { main: 'gone.js' }, 'index.js': true },
  empty: { 'package.json': { main: 'gone.js' } },
  hollow: { 'package.json': {} },
  outside: { 'package.json': { main: '../bare/part.js' } },
  rooted: { 'package.json': { main: '/start.js' }, 'start.js': true },
  escaped: { 'package.json': { main: 'a%20b.js' }, 'a b.js': true, 'a%20b.js': true },
  marked: { 'package.json': '\ufeff{ "main": "start.js" }', 'start.js': true },
  broken: { 'package.json': '{ "main": ', 'index.js': true },
  nothing: { 'package.json': '', 'index.js': true },
  list: { 'package.json': '[]', 'index.js': true },
  'odd-name': { 'package.json': { name: 1 }, 'index.js': true },
  'odd-type': { 'package.json': { type: 1 }, 'index.js': true },
  'odd-text': { 'package.json': '{ "about": "\\ud800", "size": 1e999, "main": "no.js", "main": "start.js" }', 'start.js': true, 'no.js': true },
  '@scope/name': { 'index.js': true, 'part.js': true },
  '@scope': { 'index.js': true },
  '.dotted': { 'index.js': true },
  'per%cent': { 'index.js': true },
  'with space': { 'index.js': true },
  fs: { 'index.js': true },
  test: { 'index.js': true },
  node_modules: { 'doubled/index.js': true },
};
for (const [name, files] of Object.entries(packages)) {
  for (const [file, content] of Object.entries(files)) write({ [`app/node_modules/${name}/${file}`]: content });
}
write({
  'app/node_modules/single.js': true, 'store/linked/index.js': true,
  'node_modules/bare/extra.js': true, 'node_modules/hollow/index.js': true, 'node_modules/empty/index.js': true,
  'node_modules/far/index.js': true,
});
link('app/node_modules/linked', '../../store/linked');

probe('app/src', [
  ...Object.keys(packages), 'bare/', 'bare/part', 'bare/part.js', 'bare/part.js?query', 'bare/a%20b.js', 'bare/folder',
  'bare/extra.js', 'bare/../main/start.js', 'bare?query', 'bare\\part.js', 'broken/index.js', '@scope/name/part.js', '@scope/', 'fs/', 'fs/index.js',
  'single', 'single.js', 'linked', 'far', 'missing', 'missing/part.js',
]).then(() => probe('app/node_modules/bare', ['doubled', 'main']));
