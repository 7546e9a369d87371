// Ranges follow changes to the tree, and walkers obey their filters.
const show = (label, read) => {
  try {
    console.log(label, JSON.stringify(read()));
  } catch (error) {
    console.log(label, 'throws', error.name);
  }
};
const make = (html) => Object.assign(document.createElement('div'), { innerHTML: html });
const box = make('<p id="a">one<b id="b">two</b></p><!--c--><p id="d"><i id="e">three</i></p>');
const range = document.createRange();
const state = () => [range.startContainer.nodeName, range.startOffset, range.endContainer.nodeName, range.endOffset, String(range)];
range.setStart(box.firstChild.firstChild, 1);
range.setEnd(box.querySelector('i').firstChild, 2);
show('range', state);
show('copy', () => { const copy = make(''); copy.append(range.cloneContents()); return copy.innerHTML; });
show('points', () => [range.comparePoint(box, 0), range.comparePoint(box, 1), range.comparePoint(box, 3), range.intersectsNode(box.lastChild)]);
const name = (node) => node && (node.id || node.data || node.nodeName);
for (const verdict of [NodeFilter.FILTER_SKIP, NodeFilter.FILTER_REJECT]) {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_ALL, (node) => (node.tagName === 'P' ? verdict : 1));
  const moves = 'firstChild nextSibling nextSibling nextSibling lastChild previousNode previousNode parentNode nextNode previousSibling nextNode';
  show('walk', () => moves.split(' ').map((move) => name(walker[move]())));
}
show('typed', () => (range.startContainer.insertData(0, 'xx'), state()));
show('removed', () => (box.lastChild.firstChild.remove(), state()));
show('extracted', () => [range.extractContents().childNodes.length, box.innerHTML, state()]);
const iterator = document.createNodeIterator(make('<u id="x"><s id="y"></s></u><u id="z"></u>'), NodeFilter.SHOW_ELEMENT);
show('iterate', () => [iterator.nextNode(), iterator.nextNode(), iterator.referenceNode.remove(), iterator.nextNode(), iterator.previousNode()].map(name));
