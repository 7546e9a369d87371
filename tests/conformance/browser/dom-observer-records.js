// The records of each kind of change.
const show = (label, read) => {
  try {
    console.log(label, JSON.stringify(read()));
  } catch (error) {
    console.log(label, 'throws', error.name);
  }
};
const make = (html) => Object.assign(document.createElement('div'), { innerHTML: html });
const name = (node) => node && (node.id || node.data || node.nodeName);
function records(label, html, change) {
  const box = make(html);
  const observer = new MutationObserver(() => {});
  observer.observe(box, { childList: true, subtree: true, attributeOldValue: true, characterDataOldValue: true });
  show(label, () => (change(box, ...box.childNodes), observer.takeRecords().map((r) => [r.type, name(r.target),
    [...r.addedNodes].map(name), [...r.removedNodes].map(name), name(r.previousSibling), name(r.nextSibling), r.attributeName, r.oldValue].join('|'))));
}
const three = '<i id=a></i><i id=b></i><i id=c></i>';
const fragment = (...items) => { const f = new DocumentFragment(); f.append(...items); return f; };
records('same text', 'x', (box) => (box.textContent = 'x'));
records('other text', 'x', (box) => (box.textContent = 'y'));
records('no text', '', (box) => (box.textContent = ''));
records('html text', 'x', (box) => (box.innerHTML = 'y'));
records('html element', '<i id=a></i>', (box) => (box.innerHTML = '<b></b>'));
records('inner text', 'x', (box) => (box.innerText = 'y'));
records('replace', three, (box, a, b) => box.replaceChild(new Text('t'), b));
records('replace by sibling', three, (box, a, b, c) => box.replaceChild(c, a));
records('replace by next', three, (box, a, b) => box.replaceChild(b, a));
records('replace by itself', three, (box, a, b) => box.replaceChild(b, b));
records('before itself', three, (box, a, b) => box.insertBefore(b, b));
records('append last', three, (box, a, b, c) => box.appendChild(c));
records('fragment', three, (box, a, b) => box.insertBefore(fragment('1', '2'), b));
records('append two', three, (box, a) => box.append(a, 't'));
records('replace children', three, (box, a, b) => box.replaceChildren(b));
records('replace with', three, (box, a, b) => b.replaceWith('t', a));
records('outer', three, (box, a, b) => (b.outerHTML = '<u></u><s></s>'));
records('split', 'abc', (box, text) => text.splitText(1));
records('normalize', '', (box) => (box.append('a', '', 'b'), box.normalize()));
records('data', 'abc', (box, text) => (text.appendData('d'), text.deleteData(0, 2), (text.nodeValue = 'cd')));
records('style', three, (box, a) => ((a.style.top = '1px'), (a.style.top = '1px'), (a.style.top = ''), (a.style.left = '')));
records('classes', three, (box, a) => (a.classList.remove('x'), a.classList.add(), a.classList.add('x', 'x'), a.classList.remove('x')));
records('attr node', three, (box, a) => ((a.attributes[0].value = 'z'), a.toggleAttribute('hidden'), (a.hidden = true)));
records('value', '<input><input type=checkbox>', (box, a, b) => ((a.value = 'x'), (b.value = 'y'), (b.checked = true)));
function range(box, a, b, c) { const r = new Range(); r.setStart(a.firstChild, 1); r.setEnd(c, 1); return r; }
const texts = '<i id=a>12</i><i id=b>34</i>567';
records('delete contents', texts, (...nodes) => range(...nodes).deleteContents());
records('extract contents', texts, (...nodes) => range(...nodes).extractContents());
records('insert node', texts, (...nodes) => range(...nodes).insertNode(new Comment('n')));
records('surround', three, (box, a, b) => { const r = new Range(); r.selectNode(a); r.setEndAfter(b); r.surroundContents(document.createElement('u')); });
for (const options of [{}, { attributes: false, attributeFilter: [] }, { characterData: false, characterDataOldValue: true }, { attributeOldValue: false }]) {
  show('options', () => new MutationObserver(() => {}).observe(document.body, options) ?? 'accepted');
}
