// Insertion rules, names, namespaces, attributes, live lists and copies.
const show = (label, read) => {
  try {
    console.log(label, JSON.stringify(read()));
  } catch (error) {
    console.log(label, 'throws', error.name);
  }
};
const make = (html) => Object.assign(document.createElement('div'), { innerHTML: html });
const box = make('<p id="a">one</p>text<!--note--><p id="b" class="x y">two</p>');
const [a, b] = box.children;
show('cycle', () => a.appendChild(box));
show('not a node', () => a.appendChild('text'));
show('not a child', () => a.insertBefore(document.createElement('i'), b));
show('second root', () => document.appendChild(document.createElement('i')));
show('into text', () => a.firstChild.appendChild(b));
show('bad name', () => document.createElement('1a'));
show('bad selector', () => box.querySelector('p >'));
show('constructor', () => new HTMLDivElement());
show('names', () => [...box.childNodes].map((n) => [n.nodeName, n.nodeType, n.nodeValue, String(n)]));
show('lists', () => [box.childNodes.length, box.children.b === b, box.children[5], box.children.item(5), Object.keys(box.childNodes)]);
show('is array', () => [Array.isArray(box.querySelectorAll('p')), box.querySelectorAll('p') instanceof NodeList]);
const live = box.getElementsByClassName('y x');
show('live', () => [live.length, (a.className = 'x y', live.length), (b.classList.remove('y'), live.length)]);
show('position', () => [a.compareDocumentPosition(b), b.compareDocumentPosition(box), box.compareDocumentPosition(a)]);
const svg = make('<svg viewBox="0 0 1 1"><foreignObject><p></p></foreignObject><use xlink:href="#a"/></svg>').firstChild;
show('svg', () => [svg.tagName, svg.firstChild.tagName, svg.querySelector('p').tagName, svg.getAttribute('viewbox'), svg instanceof SVGElement]);
show('xlink', () => [svg.lastChild.getAttributeNS('http://www.w3.org/1999/xlink', 'href'), svg.outerHTML]);
show('prefix', () => document.createElementNS('urn:x', 'p:Q').tagName);
show('no namespace', () => document.createElementNS(null, 'p:q'));
a.setAttribute('DATA-User-Id', '7');
show('dataset', () => [a.dataset.userId, { ...a.dataset }, delete a.dataset.userId, 'userId' in a.dataset, a.getAttributeNames()]);
const id = a.getAttributeNode('id');
show('attr', () => [id === a.attributes[0], id === a.attributes.id, (id.value = 'c', a.id), (a.removeAttribute('id'), id.value), id.ownerElement]);
const template = make('<template><td>cell</td></template>').firstChild;
show('template', () => [template.childNodes.length, template.content.firstChild.tagName, template.content.ownerDocument === document]);
show('copy', () => [template.cloneNode(true).outerHTML, template.cloneNode().outerHTML, box.cloneNode(true).isEqualNode(box)]);
show('host cycle', () => template.content.append(template));
show('repair', () => make('<b>1<p>2</b>3</p><table>x<tr><td>y</table><select><option>a<option>b').innerHTML);
show('escapes', () => make('<a title="a&quot;<b>">&lt;&nbsp;&amp;</a><br><style>a>b{}</style>').innerHTML);
show('adjacent', () => (b.insertAdjacentHTML('beforebegin', '<hr>'), b.after('z', a), b.outerHTML = '<u></u>', box.innerHTML));
show('selectors', () => [':scope > u', 'hr + u ~ p', ':not(p):last-of-type', ':is(hr, u):empty', 'div:has(> u) hr', '[class~=X i]'].map((s) => box.querySelectorAll(s).length));
show('split', () => [box.firstChild.splitText(1).data, box.firstChild.wholeText, (box.normalize(), box.firstChild.data)]);
show('interfaces', () => ['h2', 'td', 'section', 'x-y', 'blorp', 'video'].map((name) => document.createElement(name).constructor.name));
document.body.append(make('<i id="twin">1</i><i id="twin">2</i><b id="solo"></b>'));
show('ids', () => [solo.tagName, 'solo' in window, document.getElementById('twin').textContent, document.querySelectorAll('#twin').length]);
show('ids after removal', () => (document.getElementById('twin').remove(), solo.remove(), [document.getElementById('twin').textContent, typeof solo]));
show('unknown global', () => solo);
show('style', () => (Object.assign(a.style, { marginTop: 0, width: 5, color: '#f00', zIndex: 2 }), a.style.setProperty('--Gap', '1px', 'important'), a.getAttribute('style')));
show('style text', () => (a.setAttribute('style', 'COLOR:red;;top : 1px'), [a.style.color, a.style.length, a.style.cssText, a.style.removeProperty('top'), a.outerHTML]));
show('table', () => { const t = document.createElement('table'); t.insertRow().insertCell().append('x'); return [t.innerHTML, t.rows[0].cells[0].cellIndex]; });
show('parser', () => new DOMParser().parseFromString('<title> a  b </title>x', 'text/html').title);
show('document', () => [document.doctype.name, document.compatMode, document.activeElement.tagName, document.currentScript.parentNode.tagName]);
