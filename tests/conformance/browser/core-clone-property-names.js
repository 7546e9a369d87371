// Names keep their identity in a clone: those that look alike as bytes, indices, and lone surrogates.
const names = ['\u00c3\u00a9', '\u00e9', '', '7', '07', '__proto__', '\ud800', 'x'.repeat(300)];
const original = Object.fromEntries(names.map((name, index) => [name, index]));
for (const copy of structuredClone([original, { ...original }])) {
  console.log(names.map((name) => (Object.hasOwn(copy, name) ? copy[name] : 'missing')).join(), Object.keys(copy).length);
}
