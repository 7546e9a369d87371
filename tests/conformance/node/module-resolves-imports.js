// `#name` is looked up in the nearest package's `imports`, whose targets may also name packages and builtins.
const { probe, write } = require('./assets/scratch-project.js');

const imports = {
  '#file': './a.js', '#short': './a', '#space': './a%20b.js', '#folder': './lib', '#missing': './gone.js', '#null': null,
  '#builtin': 'fs', '#prefixed': 'node:fs', '#either': { node: 'fs', default: './a.js' }, '#way': { require: './a.js', import: './lib/one.js' },
  '#package': 'dep', '#part': 'dep/part.js', '#short-part': 'dep/part', '#mapped': 'mapped', '#absent': 'absent', '#own': 'app', '#again': '#file',
  '#fallback': ['invalid', './a.js'], '#up': '../a.js', '#rooted': '/a.js', '#url': 'file:///a.js', '#blank': '',
  '#lib/*': './lib/*.js', '#dep/*': 'dep/*.js', '#any/*': '*', '#/*': './lib/*.js', '#': './a.js', '#slash/': './lib/', plain: './a.js',
};
write({
  'app/package.json': { name: 'app', exports: './a.js', imports },
  'app/a.js': true, 'app/a b.js': true, 'app/lib/one.js': true, 'app/lib/index.js': true,
  'app/node_modules/dep/index.js': true, 'app/node_modules/dep/part.js': true, 'app/src/node_modules/dep/index.js': true,
  'app/node_modules/mapped/package.json': { exports: { require: './r.js', import: './i.js' } },
  'app/node_modules/mapped/r.js': true, 'app/node_modules/mapped/i.js': true,
  'app/node_modules/invalid/package.json': { exports: 'a.js' },
  'app/inner/package.json': {}, 'app/node_modules/#file/index.js': true,
  'odd/package.json': { imports: './a.js' }, 'null/package.json': { imports: null }, 'list/package.json': { imports: [] },
});

(async () => {
  await probe('app/src', [...Object.keys(imports), '#lib/one', '#lib/../a', '#dep/part', '#dep/../dep/part', '#any/fs', '#/one', '#unknown', '#file?query']);
  for (const folder of ['app/inner', 'app/node_modules/dep', 'odd', 'null', 'list', 'none']) await probe(folder, ['#file']);
})();
