const code = "import('./words.json', { with: { type: 'json' } })";
exports.direct = () => {
  const name = './words.json';
  return eval("import(name, { with: { type: 'json' } })");
};
exports.indirect = () => (0, eval)(code);
exports.constructed = new Function(`return ${code}`);
