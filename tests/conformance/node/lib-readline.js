const readline = require('readline');
const { PassThrough, Readable } = require('stream');
const input = new PassThrough();
const lines = readline.createInterface({ input, output: { write: (text) => console.log('asked', text), on() {}, removeListener() {} }, crlfDelay: Infinity });
for (const event of ['line', 'pause', 'close']) lines.on(event, (...args) => console.log(event, args));
lines.question('name?', (answer) => console.log('answer', answer));
for (const chunk of ['Ada\none\r', '\ntwo\r\n\nth', Buffer.of(0xc3), Buffer.of(0xa9)]) input.write(chunk);
input.end();
setImmediate(async () => {
  for await (const line of readline.createInterface({ input: Readable.from(['a\nb', 'c\n']) })) console.log(line);
  console.log('iterated');
});
