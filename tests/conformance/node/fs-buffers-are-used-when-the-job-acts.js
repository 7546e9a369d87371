// A call keeps the buffer that it is given. It reads or fills it in the pool, after the call and before the callback.
process.env.UV_THREADPOOL_SIZE = '1';
const fs = require('fs');
const path = require('path');
const folder = fs.mkdtempSync(path.join(require('os').tmpdir(), 'case-'));
const file = path.join(folder, 'data');
require('child_process').execFileSync('mkfifo', [file]);
const pipe = fs.openSync(file, 'r+');
fs.unlinkSync(file);
process.on('exit', () => {
  fs.unlinkSync(file);
  fs.rmdirSync(folder);
});

/** Keeps the pool's one thread waiting on a pipe, so that no job can act before these steps are over. */
function whileThePoolIsBusy(steps) {
  fs.read(pipe, Buffer.alloc(1), () => {});
  steps();
  fs.writeSync(pipe, '.');
}

const writers = {
  write: (fd, buffer, done) => fs.write(fd, buffer, done),
  writev: (fd, buffer, done) => fs.writev(fd, [buffer.subarray(2), buffer, buffer.subarray(1, 3)], done),
  writeFile: (fd, buffer, done) => fs.writeFile(file, buffer, done),
  appendFile: (fd, buffer, done) => fs.appendFile(fd, buffer, done),
  promises: (fd, buffer, done) => fs.promises.writeFile(file, buffer).then(done),
  stream(fd, buffer, done) {
    const stream = fs.createWriteStream(file, { fd, autoClose: false });
    stream.write(buffer);
    stream.write(buffer);
    stream.end(buffer, done);
  },
};

function spin() {
  for (const start = Date.now(); Date.now() - start < 200; );
}

(async () => {
  for (const [name, write] of Object.entries(writers)) {
    const buffer = Buffer.from('abcd');
    await new Promise((resolve) => {
      const fd = fs.openSync(file, 'w');
      whileThePoolIsBusy(() => {
        write(fd, buffer, resolve);
        buffer.write('WXYZ');
      });
    });
    console.log(name, fs.readFileSync(file, 'utf8'));
  }

  const buffer = Buffer.from('abcd');
  const fd = fs.openSync(file, 'w+');
  await new Promise((resolve) => {
    fs.write(fd, buffer, 0, 4, 0, resolve);
    spin();
    buffer.fill('-');
  });
  console.log('changed long after the call:', fs.readFileSync(file, 'utf8'));

  await new Promise((resolve) => {
    whileThePoolIsBusy(() => {
      fs.read(fd, buffer, 0, 4, 0, resolve);
      console.log('just after a read began:', String(buffer));
    });
  });
  console.log('in its callback:', String(buffer));

  await new Promise((resolve) => {
    fs.read(fd, buffer, 0, 2, 2, resolve);
    spin();
    console.log('long after a read began:', String(buffer));
    buffer.fill('-');
  });
  console.log('in its callback:', String(buffer));

  await new Promise((resolve) => {
    whileThePoolIsBusy(() => {
      require('crypto').randomFill(buffer, resolve);
      console.log('just after randomFill began:', String(buffer));
    });
  });
})();
