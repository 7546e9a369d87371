// A target in `exports` is a URL inside the package. The first condition that applies wins, and `null` is final.
const { probe, write } = require('./assets/scratch-project.js');

const exports_ = {
  '.': './a.js',
  './way': { import: './a.js', require: './b.js' },
  './order': { default: './a.js', node: './b.js' },
  './addons': { 'node-addons': './a.js', default: './b.js' },
  './sync': { 'module-sync': './a.js', default: './b.js' },
  './others': { browser: './a.js', module: './a.js', types: './a.js', development: './a.js', default: './b.js' },
  './nested': { node: { browser: './a.js' }, default: './b.js' },
  './null': null,
  './null-condition': { node: null, default: './b.js' },
  './no-condition': { browser: './a.js' },
  './numbered': { 0: './a.js', default: './b.js' },
  './fraction': { 1.5: './a.js', default: './b.js' },
  './padded': { '01': './a.js', '-1': './a.js', default: './b.js' },
  './list': ['other:thing', { browser: './a.js' }, null, './b.js'],
  './list-missing': ['./gone.js', './b.js'],
  './list-invalid': [null, 'a.js'],
  './list-null': { node: ['a.js', null], default: './b.js' },
  './list-empty': { node: [], default: './b.js' },
  './list-unmatched': { node: [{ browser: './a.js' }], default: './b.js' },
  './short': './a', './folder': './lib', './slash': './lib/', './space': './a%20b.js', './query': './a.js?query#part',
  './encoded-slash': './lib%2findex.js', './doubled': './lib//index.js', './bad-escape': './%.js',
  './up': '../x.js', './through': './lib/../a.js', './here': '././a.js', './encoded-up': './lib/%2E%2e/a.js', './backslash': './lib\\..\\a.js',
  './inner': './NODE_modules/x.js', './rooted': '/a.js', './package': 'fs', './url': 'node:fs', './number': 1, './false': false,
  './lib/*': './lib/*.js', './lib/*.js': './lib/*.js', './lib/private/*': null, './lib/exact': './a.js',
  './twice/*': './lib/*/*.js', './fixed/*': './a.js', './two/*/*': './a.js', './x*x': './*.js', './old/': './lib/', './star': './*.js',
};
const sugars = {
  text: './a.js', conditions: { require: './a.js', import: './b.js' }, list: ['./a.js'], null: null, false: false,
  number: 1, empty: {}, mixed: { '.': './a.js', default: './b.js' }, rootless: { './b.js': './b.js' },
};
for (const [name, exports] of Object.entries({ pkg: exports_, ...sugars })) {
  write({ [`node_modules/${name}/package.json`]: { main: 'main.js', exports } });
  for (const file of ['a', 'b', 'main']) write({ [`node_modules/${name}/${file}.js`]: true });
}
for (const file of ['a b', 'a%20b', '*', 'lib/index', 'lib/one', 'lib/one/one', 'lib/$&', 'lib/private/key']) {
  write({ [`node_modules/pkg/${file}.js`]: true });
}
write({
  'own/package.json': { name: '@my/own', exports: { '.': './a.js', './part': './b.js' } }, 'own/a.js': true, 'own/b.js': true,
  'shy/package.json': { name: 'shy', main: 'a.js' }, 'shy/a.js': true,
});

(async () => {
  await probe('.', [
    ...Object.keys(exports_).map((key) => `pkg${key.slice(1)}`),
    ...[
      '', 'a.js', 'package.json', 'way?query', 'lib/one', 'lib/one.js', 'lib/one/one', 'lib/%6fne', 'lib/$&', 'lib/', 'lib/private/key',
      'lib/../a', 'lib/%2e%2e/a', 'lib/node_modules/a', 'lib/one%2fone', 'lib//one', 'twice/one', 'fixed/any', 'fixed/..', 'two/a/*', 'xax', 'xx', 'x', 'old/one.js',
    ].map((rest) => `pkg/${rest}`),
    ...Object.keys(sugars).flatMap((name) => [name, `${name}/b.js`]),
  ]);
  await probe('own/src', ['@my/own', '@my/own/part', '@my/own/b.js', '@my/owner']);
  await probe('own/node_modules/inner', ['@my/own']);
  await probe('shy', ['shy']);
})();
