const fs = require('fs');
const os = require('os');
const dir = fs.mkdtempSync(`${os.tmpdir()}/errors-`);
process.chdir(dir);
fs.writeFileSync('file', 'x');
fs.mkdirSync('full/inner', { recursive: true });
fs.symlinkSync('loop', 'loop');
const fd = fs.openSync('file');
const calls = [
  ['readFile', 'no'],
  ['readFile', 'full'],
  ['readFile', 'file/x'],
  ['readFile', 'loop'],
  ['readFile', 'a\0'],
  ['readFile', {}],
  ['readFile', 'file', 'zz'],
  ['readFile', 'file', 5],
  ['readFile', new URL('http://a/')],
  ['writeFile', 'no/x', ''],
  ['writeFile', 'full', ''],
  ['writeFile', 'file', '', { flag: 'wx' }],
  ['writeFile', 'file', 5],
  ['open', 'file', 'q'],
  ['close', 9999],
  ['close', -1],
  ['fstat', 'a'],
  ['write', fd, 'x'],
  ['read', fd, Buffer.alloc(2), 0, 5, 0],
  ['rename', 'no', 'b'],
  ['rename', 'file', 'full'],
  ['rename', 'full', 'full/inner/x'],
  ['readdir', 'no'],
  ['readdir', 'file'],
  ['mkdir', 'full'],
  ['mkdir', 'file', { recursive: true }],
  ['mkdir', 'file/a', { recursive: true }],
  ['rmdir', 'full'],
  ['rmdir', 'file'],
  ['rm', 'no'],
  ['unlink', 'full'],
  ['copyFile', 'no', 'x'],
  ['copyFile', 'file', 'loop', fs.constants.COPYFILE_EXCL],
  ['symlink', 'a', 'file'],
  ['link', 'no', 'x'],
  ['readlink', 'file'],
  ['access', 'no'],
  ['access', 'file', fs.constants.X_OK],
  ['chmod', 'no', 0],
  ['chmod', 'file', 'x'],
  ['utimes', 'no', 1, 1],
  ['truncate', 'no'],
  ['lstat', 'n'.repeat(300)],
];
const describe = (error) => `${error.name} ${error.message} ${JSON.stringify(error, Object.keys(error).sort())}`.replace(/n{300}/g, 'LONG');
(async () => {
  for (const [name, ...args] of calls) {
    let sync;
    try {
      fs[`${name}Sync`](...args);
    } catch (error) {
      console.log((sync = describe(error)));
    }
    const later = await new Promise((done) => fs[name](...args, done)).then(describe, (error) => `thrown: ${describe(error)}`);
    if (later !== sync) console.log('  with a callback:', later === `thrown: ${sync}` ? 'thrown' : later);
  }
  console.log(await fs.promises.stat(5).catch((error) => error.code), await fs.promises.rm('full').catch((error) => error.code));
  fs.rmSync(dir, { recursive: true });
})();
