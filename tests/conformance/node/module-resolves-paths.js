// `require` takes a path and tries extensions and folders. `import` takes a URL and tries nothing.
const { link, probe, root, write } = require('./assets/scratch-project.js');

write({
  'app/plain.js': true, 'app/data.json': '"data"', 'app/bare': true, 'app/a b.js': true, 'app/a%20b.js': true,
  'app/what?.js': true, 'app/c#.js': true, 'app/100%.js': true, 'app/é~[1]^|.js': true, 'app/.hidden.js': true,
  'app/..dots.js': true, 'app/back\\slash.js': true, 'app/only.cjs': true, 'app/only.mjs': true, 'app/notes.txt': true,
  'app/both.js': true, 'app/both/index.js': true, 'app/index.js': true, 'app.js': true, 'index.js': true,
  'app/listed/index.json': '"listed"', 'app/real/file.js': true, 'app/real/inner/file.js': true, 'app/file.js': true,
  'app/main/package.json': { main: 'lib/start' }, 'app/main/lib/start.js': true,
  'app/lost/package.json': { main: 'gone.js' }, 'app/lost/index.js': true,
  'app/empty/package.json': { main: 'gone.js' },
  'app/mapped/package.json': { exports: './other.js' }, 'app/mapped/other.js': true, 'app/mapped/index.js': true,
});
link('app/alias.js', 'real/file.js');
link('app/shortcut', 'real/inner');
link('app/dangling.js', 'nowhere.js');
link('app/loop.js', 'loop.js');

probe('app', [
  './plain.js', './plain', './data', './bare', './only', './notes.txt', './missing.js', './plain.js/', './plain.js/x',
  './plain.js?query', './plain.js#part', './plain.js?', './plain.js?a b#c d', './plain.js?%2f', './what?.js', './what%3F.js',
  './c#.js', './c%23.js', './a b.js', './a%20b.js', './a%2520b.js', './100%.js', './100%25.js', './é~[1]^|.js',
  './real%2Ffile.js', './real%5cfile.js', './real\\file.js', './back\\slash.js', './real//file.js', './%ff.js',
  './missing/../plain.js', './%70lain.js', './pla\nin.js', './plain.js ', './nul\0.js',
  '.hidden.js', '..dots.js', '.', '..', './', '../', './both', './both/', './both/.', './real/..', './missing/',
  './listed', './main', './lost', './empty', './mapped',
  './alias.js', './alias.js?query', './shortcut/file.js', './shortcut/../file.js', './dangling.js', './loop.js',
  `${root}/app/plain`, `${root}/app/plain.js`, `file://${root}/app/plain.js`, `file://localhost${root}/app/plain.js`,
  `FILE://${root}/app/missing.js`, 'file://elsewhere/plain.js', '//elsewhere/plain.js',
  'fs', 'node:fs', 'NODE:fs', 'fs/', 'node:nothing', 'test', 'other:thing', 'data:text/javascript,export default 1', '',
]);
