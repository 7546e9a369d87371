console.log('%s|%s|%s|%s|%s', { a: { b: 1 } }, [1, [2]], { toString: () => 'own' }, 1n, Buffer.from('b'));
console.log('%d|%i|%f|%j|%O|%o|%c|%x|%', '1.5', '1.5x', '1.5x', { a: 1 }, { a: 1 }, [1], 'css', 'rest');
console.log('100%', '%%', 1n, -0, Symbol('s'));
console.log('%%');
console.group('outer');
console.info('two\nlines', { a: 1 });
console.groupCollapsed();
console.debug('inner');
console.groupEnd();
console.groupEnd();
console.groupEnd();
console.count();
console.count('x');
console.count();
console.countReset();
console.count();
console.dir({ a: { b: { c: 1 } } }, { depth: 0 });
console.table([{ a: 1, b: '漢' }, { c: [1, 2, 3, 4] }, 3]);
console.table({ x: { a: 1, b: 2 } }, ['b', 'z']);
console.table(new Map([['k', { v: 1 }]]));
console.table('plain');
console.warn = (...values) => console.log('warned', ...values);
console.assert(true, 'never');
console.assert(false, 'because', 1);
const own = new (require('console').Console)({ stdout: new (require('stream').Writable)({
  write: (chunk, encoding, done) => done(console.log(JSON.stringify(String(chunk)))),
}) });
own.group('own');
own.error('%d', 2);
