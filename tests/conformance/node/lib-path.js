const path = require('path');
for (const text of ['', '.', '..', '/', '//', '//a', '/a', 'a/', 'a//b//', '/../a/./b/..', 'a/../..', './', '.rc', 'a.b.c', 'a.', '/d/.a.b/']) {
  console.log(JSON.stringify([text, path.normalize(text), path.dirname(text), path.basename(text), path.extname(text), path.parse(text)]));
}
console.log(path.join(), path.join('a', '', '../b/'), path.resolve('/a', 'b', '/c', '../d/'), path.resolve('x') === `${process.cwd()}/x`);
console.log([path.relative('/a/b', '/a/bc/d'), path.relative('/a', '/a'), path.relative('/a/b', '/'), path.basename('/a/b.js', '.js')]);
console.log(path.format({ root: '/', name: 'a', ext: 'txt' }), path.format({ dir: 'd', base: 'b' }));
try {
  path.join('a', 1);
} catch (error) {
  console.log(error.code, error.message);
}
