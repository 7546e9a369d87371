// Live lists, ids and ranges, read between seeded changes to a wide tree.
let seed = 7;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const pick = (...choices) => choices[random(choices.length)];

const root = document.body.appendChild(document.createElement('div'));
const nodes = Array.from({ length: 150 }, (_, index) => {
  const node = index % 5 ? document.createElement(pick('b', 'i')) : new Text('some text');
  return root.appendChild(Object.assign(node, { number: index }));
});
const elements = nodes.filter((node) => node.nodeType === Node.ELEMENT_NODE);
const lists = [
  root.children,
  root.childNodes,
  root.getElementsByTagName('b'),
  root.getElementsByClassName('x'),
  document.getElementsByName('one'),
];

function change() {
  const [node, element] = [pick(...nodes), pick(...elements)];
  pick(
    () => node.remove(),
    () => root.append(node),
    () => root.insertBefore(node, root.childNodes[random(root.childNodes.length + 1)] ?? null),
    () => root.insertBefore(node, root.children[random(root.children.length + 1)] ?? null),
    () => node.contains(element) || element.append(node),
    () => element.classList[pick('toggle', 'add', 'remove')](pick('x', 'y')),
    () => element.setAttribute(pick('name', 'id'), pick('one', 'two')),
  )();
}

function rangeText() {
  const range = new Range();
  for (const side of ['setStart', 'setEnd']) {
    const node = pick(...nodes);
    range[side](node, random((node.length ?? node.childNodes.length) + 1));
  }
  const box = document.createElement('p');
  box.append(range.cloneContents());
  return box.innerHTML;
}

for (let round = 0; round < 3; round++) {
  let hash = 0;
  const mix = (number) => (hash = (hash * 31 + (number ?? 999)) % 1000003);
  for (let step = 0; step < 150; step++) {
    for (let count = step === 75 ? 600 : random(4); count > 0; count--) change();
    const list = pick(...lists);
    mix(list.length);
    mix(list[random(list.length + 1)]?.number);
    mix(document.getElementById('one')?.number);
    const position = pick(...nodes).compareDocumentPosition(pick(...nodes));
    mix(position & Node.DOCUMENT_POSITION_DISCONNECTED || position);
    if (step % 5 === 0) for (const character of rangeText()) mix(character.charCodeAt(0));
  }
  for (const list of lists) for (const node of list) mix(node.number);
  console.log(lists.map((list) => list.length).join(' '), hash);
}
