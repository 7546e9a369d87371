// A stream that is ended from inside its own write still finishes.
const { Writable, PassThrough } = require('stream');
const watch = (name, s) => {
  for (const e of ['prefinish', 'finish', 'end', 'close', 'drain', 'error']) s.on(e, () => console.log(name, e));
  return s;
};
const ticks = (name) => {
  let n = 0;
  const t = () => {
    console.log(name, 'tick', n);
    if (++n < 4) process.nextTick(t);
  };
  process.nextTick(t);
};
const cases = {
  before() {
    const w = watch(
      'before',
      new Writable({
        write(c, e, cb) {
          w.end();
          cb();
        },
      }),
    );
    w.write('a');
  },
  after() {
    const w = watch(
      'after',
      new Writable({
        write(c, e, cb) {
          cb();
          w.end();
        },
      }),
    );
    w.write('a');
  },
  final() {
    const w = watch(
      'final',
      new Writable({
        write(c, e, cb) {
          w.end(() => console.log('ended'));
          cb();
        },
        final(cb) {
          console.log('final');
          cb();
        },
      }),
    );
    w.write('a');
  },
  told() {
    const w = watch(
      'told',
      new Writable({
        write(c, e, cb) {
          w.end();
          cb();
        },
      }),
    );
    w.write('a', () => console.log('written'));
  },
  through() {
    const p = watch('through', new PassThrough());
    p.on('data', () => p.end());
    p.write('a');
  },
  full() {
    const p = watch('full', new PassThrough({ highWaterMark: 4 }));
    p.on('data', () => p.end());
    p.write('abcde');
  },
  corked() {
    const w = watch(
      'corked',
      new Writable({
        write(c, e, cb) {
          if (String(c) === 'b') w.end();
          cb();
        },
      }),
    );
    w.cork();
    w.write('a');
    w.write('b');
    w.uncork();
  },
};
const left = Object.entries(cases);
(function next() {
  if (!left.length) return;
  const [name, run] = left.shift();
  run();
  console.log(name, 'returned');
  ticks(name);
  setImmediate(next);
})();
