// `url.parse` and `url.resolve` have rules of their own for odd hosts, plain paths and relative bases.
const url = require('url');
process.noDeprecation = true;

for (const text of [
  'http://a.test:abc/x',
  'http://a b.test/x',
  'http://a.test;x/y',
  'http://a.test%2f.b.test/x',
  'http://a.test\t/x',
  'http://münchen.test/x',
  'http://[::1]:80?q',
  '//user@host/x',
  '/a{b}?x="y"',
  '/a{b}#"',
  '/a\\b?c\\d',
  'javascript://a/b c',
  'file:a',
]) {
  try {
    console.log(JSON.stringify(Object.values(url.parse(text))));
  } catch (error) {
    console.log(error.code);
  }
}

for (const [from, to] of [
  ['a/b', '../../c'],
  ['../a/b', 'c'],
  ['//h/a', 'b'],
  ['/a/b?q#f', '#g'],
  ['/a/b?q#f', ''],
  ['http://a.test:80/b', 'é'],
  ['http://a.test/b/c', '%2e%2e/../../x/.'],
  ['http://a.test/b', "c'{}"],
  ['http://u:p@a.test/b', 'http://a.test/c'],
  ['http://u:p@a.test/b', '//b.test'],
  ['file:///a/b', '../c'],
  ['app://h/a/b', 'c'],
  ['urn:a:1', 'urn:b:2'],
]) {
  console.log(url.resolve(from, to));
}
