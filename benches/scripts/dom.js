// Builds, observes and queries a DOM of about 100,000 nodes. It needs only `document`, `MutationObserver`,
// `performance` and `console`, so it also runs in jsdom or a browser.

const SECTIONS = globalThis.SECTIONS ?? 250;
const ITEMS = 100;

const root = document.body.appendChild(document.createElement('main'));
let records = 0;
new MutationObserver((batch) => {
  for (const record of batch) records += 1 + record.addedNodes.length;
}).observe(root, { childList: true, attributes: true, subtree: true });

const steps = {
  build() {
    for (let s = 0; s < SECTIONS; s++) {
      const list = root.appendChild(document.createElement('ul'));
      for (let i = 0; i < ITEMS; i++) {
        const item = document.createElement('li');
        item.id = `item-${s}-${i}`;
        item.className = i % 2 ? 'item odd' : 'item';
        item.setAttribute('data-index', i);
        item.appendChild(document.createElement('b')).textContent = `Item ${i}`;
        item.append('.');
        list.appendChild(item);
      }
    }
    return root.childNodes.length;
  },
  query() {
    const selectors = ['li', '.odd', 'ul > li:nth-child(3n) b', '[data-index="7"]', 'main .item:not(.odd)'];
    let found = selectors.reduce((sum, selector) => sum + document.querySelectorAll(selector).length, 0);
    for (let s = 0; s < SECTIONS; s++) {
      for (let i = 0; i < ITEMS; i += 5) found += document.getElementById(`item-${s}-${i}`).closest('ul') ? 1 : 0;
    }
    return found + root.getElementsByTagName('b').length + root.getElementsByClassName('item').length;
  },
  change() {
    for (const item of root.querySelectorAll('li')) item.classList.toggle('odd');
    return root.querySelectorAll('.odd').length;
  },
  walk() {
    const count = (node) => {
      let total = 1;
      for (let child = node.firstChild; child; child = child.nextSibling) total += count(child);
      return total;
    };
    return count(root) + root.textContent.length;
  },
  markup() {
    const html = root.innerHTML;
    root.innerHTML = html;
    return html.length;
  },
  remove() {
    for (const item of root.querySelectorAll('li')) item.remove();
    return root.querySelectorAll('*').length;
  },
};

(async () => {
  const begin = performance.now();
  for (const [name, step] of Object.entries(steps)) {
    const start = performance.now();
    const result = step();
    await null;
    console.log(name, result, records, `${Math.round(performance.now() - start)} ms`);
  }
  console.log(`total ${Math.round(performance.now() - begin)} ms`);
})();
