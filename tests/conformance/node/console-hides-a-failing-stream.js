// A console hides what its stream throws, and the stream's error, and then leaves no listener behind.
const { Console } = require('console');
const { Writable } = require('stream');

const failures = {
  throws() {
    throw new Error('thrown');
  },
  now: (chunk, encoding, callback) => callback(new Error('now')),
  later: (chunk, encoding, callback) => setImmediate(callback, new Error('later')),
};

for (const [name, write] of Object.entries(failures)) {
  const stream = new Writable({ write });
  new Console(stream).log(name);
  console.log(name, stream.listenerCount('error'));
  process.on('exit', () => console.log(name, stream.listenerCount('error'), stream.destroyed));
}

const strict = new Writable({ write: failures.now });
new Console({ stdout: strict, ignoreErrors: false }).log('heard');
process.on('uncaughtException', (error) => console.log('uncaught', error.message));
