// The nearest package.json gives a `.js` file its format. The search for it stops at `node_modules`.
const { probe, write } = require('./assets/scratch-project.js');

const either = 'if (typeof module === "object") module.exports = "CommonJS"; else throw new RangeError();';
const files = {
  'module/a.js': 'export default "an ES module";', 'module/b.js': true, 'module/c.cjs': true, 'module/bare': 'export default "an ES module";',
  'module/other.txt': true, 'module/plain/a.js': either, 'module/node_modules/loose/index.js': either, 'module/node_modules/single.js': either,
  'module/node_modules/@scope/loose/index.js': either, 'module/my_node_modules/b.js': true, 'module/bare-commonjs': true,
  'commonjs/a.js': 'export default 1;', 'commonjs/b.mjs': true, 'commonjs/bare': 'export default "an ES module";',
  'unknown/a.js': 'export default "an ES module";', 'unknown/b.js': either, 'unknown/c.cjs': 'export default 1;',
  'unknown/d.js': 'const module = 1; if (this === undefined) throw new RangeError();',
  'broken/a.js': true, 'broken/b.cjs': true, 'broken/c.mjs': true, 'folder/a.js': either,
};
write({
  ...files,
  'module/package.json': { type: 'module' }, 'module/plain/package.json': {}, 'commonjs/package.json': { type: 'commonjs' },
  'unknown/package.json': { type: 'Module' }, 'broken/package.json': '{', 'folder/package.json/file': '',
});
probe('.', Object.keys(files).map((name) => `./${name}`)).then(() => probe('broken', ['./b.cjs', 'fs']));
