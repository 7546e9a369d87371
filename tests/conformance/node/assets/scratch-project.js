// Lays out a project in a temporary folder, and shows what each way of loading makes of a specifier there.
const fs = require('fs');
const os = require('os');
const path = require('path');
const { createRequire } = require('module');

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'project-')));
process.on('exit', () => fs.rmSync(root, { recursive: true }));
process.noDeprecation = true;

/** A file is text, an object for JSON, or `true` for a module that exports its own name. */
function write(files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    const named = `${name.endsWith('.mjs') ? 'export default' : 'module.exports ='} ${JSON.stringify(name)};`;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content === true ? named : typeof content === 'string' ? content : JSON.stringify(content));
  }
}

const link = (name, target) => fs.symlinkSync(target, path.join(root, name));
const hideRoot = (text) => String(text).replaceAll(root, '');

/** The four ways, as a file in this folder has them. */
async function waysFrom(folder) {
  const name = path.join(folder, 'probe.mjs');
  write({ [name]: 'export const load = (name) => import(name), { resolve } = import.meta;' });
  const [required, imported] = [createRequire(path.join(root, name)), await import(path.join(root, name))];
  const show = (value) => (value === fs ? 'the fs module' : value);
  return {
    require: (specifier) => show(required(specifier).default ?? required(specifier)),
    'require.resolve': required.resolve,
    import: async (specifier) => show((await imported.load(specifier)).default),
    'import.meta.resolve': imported.resolve,
  };
}

async function probe(folder, specifiers, describe = (error) => `${error.name} ${error.code}`) {
  const ways = await waysFrom(folder);
  for (const specifier of specifiers) {
    console.log(hideRoot(JSON.stringify(specifier)));
    for (const [name, way] of Object.entries(ways)) {
      try {
        console.log(`  ${name}:`, hideRoot(await way(specifier)));
      } catch (error) {
        console.log(`  ${name}:`, hideRoot(describe(error)));
      }
    }
  }
}

module.exports = { hideRoot, link, probe, root, write };
