// Seeded selectors of every shape, on seeded trees.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const pick = (...choices) => choices[random(choices.length)];

function tree(size) {
  const nodes = [document.createElement('div')];
  for (let index = 1; index < size; index++) {
    const node = document.createElement(pick('a', 'b', 'i'));
    node.id = `n${index}`;
    node.className = pick('', 'x', 'y', 'x y');
    if (random(2)) node.setAttribute(pick('lang', 'data-k'), pick('en', 'EN-us', 'a b'));
    nodes[Math.max(0, index - 1 - random(8))].append(...(random(4) ? [] : [pick('', 'text')]), node);
    nodes.push(node);
  }
  return nodes[0];
}

const combinator = () => pick(' ', ' > ', ' + ', ' ~ ');
const place = () => pick('1', '2', 'odd', '2n', '-n+2', 'n+2');

function compound(depth, mayUseHas) {
  const list = () => `${complex(depth - 1, mayUseHas)}${random(3) ? '' : `, ${complex(depth - 1, mayUseHas)}`}`;
  const plain = [
    () => '',
    () => pick('.x', '.y'),
    () => pick('[lang]', '[LANG|=en]', '[data-k~=b]', '[data-k^=en i]', '[*|data-k$=us]'),
    () => pick(':first-child', ':last-child', ':only-child', ':first-of-type', ':last-of-type', ':only-of-type'),
    () => `:nth-${pick('child', 'last-child', 'of-type', 'last-of-type')}(${place()})`,
    () => pick(':empty', ''),
  ];
  const nested = [
    () => `:${pick('is', 'not', 'where')}(${list()})`,
    () => `:nth-${pick('', 'last-')}child(${place()} of ${list()})`,
    () => (mayUseHas ? `:has(${combinator()}${complex(depth - 1, false)})` : ''),
  ];
  return pick('*', '*', '*', 'a', 'B') + pick(...(depth > 0 && random(3) ? nested : plain))();
}

function complex(depth, mayUseHas) {
  let text = compound(depth, mayUseHas);
  while (random(5) < 2) text += combinator() + compound(depth, mayUseHas);
  return text;
}

for (let round = 0; round < 6; round++) {
  const root = tree(60);
  let [hash, found] = [0, 0];
  for (let count = 0; count < 100; count++) {
    for (const { id } of root.querySelectorAll(pick('', '', '', ':scope > ') + complex(2, true))) {
      hash = (hash * 31 + Number(id.slice(1)) + count) % 1000003;
      found++;
    }
  }
  console.log(found, hash);
}
