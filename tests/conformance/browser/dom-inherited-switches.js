// `spellcheck` and `translate` are booleans that are written as words, and are inherited.
const outer = document.createElement('div');
const inner = outer.appendChild(document.createElement('p'));
console.log(inner.spellcheck, inner.translate);
outer.spellcheck = outer.translate = false;
console.log(inner.spellcheck, inner.translate, outer.outerHTML);
