// A stream whose `open` has been replaced waits for that to emit `open` or `error`.
const fs = require('fs');

function read(path, next) {
  const stream = fs.createReadStream(path, { end: 1 });
  stream.open = function () {
    fs.open(this.path, 'r', (error, fd) => {
      if (error) return console.log('emitted', this.emit('error', error) || true);
      this.fd = fd;
      this.emit('open', fd);
      console.log('emitted');
    });
  };
  for (const type of ['open', 'ready', 'data', 'end', 'close']) stream.on(type, () => console.log(type));
  stream.on('error', (error) => console.log('error', error.code, stream.destroyed));
  stream.on('close', next);
}

read(__filename, () => read(`${__filename}.missing`, () => {}));
