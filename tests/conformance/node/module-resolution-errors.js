// Each failure to resolve names what was asked for, and the package that refused it.
const { probe, write } = require('./assets/scratch-project.js');

write({
  'package.json': { imports: { '#up': '../a.js', '#gone': './gone.js', '#absent': 'absent', '#lib/*': './lib/*' } },
  'folder/index.js': true,
  'node_modules/pkg/package.json': {
    exports: { './gone': './gone.js', './bare': 'a.js', './through': './a/../b.js', './number': 1, './keys': { 0: './a.js' }, './lib/*': './lib/*' },
  },
  'node_modules/main/package.json': { exports: 'a.js' },
  'node_modules/mixed/package.json': { exports: { '.': './a.js', default: './a.js' } },
  'node_modules/empty/package.json': { main: 'gone.js' },
  'node_modules/hollow/package.json': {},
  'node_modules/broken/package.json': '{',
});
probe(
  '.',
  [
    './gone.js', './folder', './a%2fb.js', 'absent', 'absent/part', '@scope', 'pkg', 'pkg/hidden', 'pkg/gone', 'pkg/bare', 'pkg/through', 'pkg/number',
    'pkg/keys', 'pkg/lib/../a', 'main', 'mixed', 'empty', 'hollow', 'broken', '#', '#unknown', '#up', '#gone', '#absent', '#lib/../a', 'other:thing',
  ],
  (error) => `${error.message.split('\n')[0]} (${Object.keys(error).sort()})`,
).then(async () => {
  for (const specifier of ['./a.js', 'pkg', '#up', 'fs']) {
    await import(`data:text/javascript,import ${encodeURIComponent(`'${specifier}'`)}`).then(
      () => console.log('a data: URL imports', specifier),
      (error) => console.log(error.name, error.code, error.message),
    );
  }
});
