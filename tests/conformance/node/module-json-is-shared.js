// `import` and `require` give one object for a JSON file. An import with a query gets its own.
const load = async (name) => (await import(name, { with: { type: 'json' } })).default;

(async () => {
  const imported = await load('./assets/words.json');
  console.log(imported === require('./assets/words.json'), imported === (await load('./assets/words.json?again')));
})();
