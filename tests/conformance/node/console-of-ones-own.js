// A Console writes to its own streams, with or without `new`, and keeps their errors from the script unless asked.
const { Writable } = require('stream');
const { Console } = console;
const out = new Writable({ write: (chunk, encoding, done) => done(console.log(JSON.stringify(`${chunk}`))) });
const broken = () => new Writable({ write: (chunk, encoding, done) => done(new Error('broken')) });

console.log(console instanceof Console, Console(out) instanceof Console, Console === require('console').Console);
new Console({ stdout: out, colorMode: true }).log(1);
new Console(broken()).log('lost');
new Console(broken().on('error', ({ message }) => console.log(message)), undefined, false).log('heard');
for (const options of [{}, { stdout: out, colorMode: 1 }, { stdout: out, groupIndentation: -1 }]) {
  try {
    new Console(options);
  } catch ({ code }) {
    console.log(code);
  }
}
