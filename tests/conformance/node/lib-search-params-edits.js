// A URL and its searchParams agree after any edit to either, and pairs keep their order.
const url = new URL('http://localhost/path?a=1&b=2&a=3#end');
const params = url.searchParams;
const show = (what) => console.log(`${what}: ${url.href} ${params.size} ${params.getAll('a')} ${params.has('b', '2')}`);
const edits = {
  append: () => params.append('a', '4 5'),
  'delete a value': () => params.delete('a', '3'),
  set: () => params.set('a', '6'),
  'append, then another part': () => (params.append('c', '7'), (url.pathname = '/other'), (url.hash = '')),
  'delete and append': () => (params.delete('a'), params.append('a', '8'), params.append('a', '0')),
  sort: () => params.sort(),
  'append, then search': () => (params.append('lost', ''), (url.search = 'a=9&b=2')),
  'append, then href': () => (params.append('lost', ''), (url.href = 'http://localhost/?a=1&b=2&c=3&d=4')),
  'delete in a walk': () => params.forEach((_, name) => params.delete(name)),
  'delete the rest': () => [...params.keys()].forEach((name) => params.delete(name)),
};
for (const [what, edit] of Object.entries(edits)) show((edit(), what));
for (const read of [() => url.search, () => `${url}`, () => JSON.stringify(url), () => new URL(url).search]) {
  params.append('z', '');
  console.log(read());
}
