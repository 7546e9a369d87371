// Markup is read and written according to where it is: `noscript` holds elements where scripts cannot run, and a form
// cannot begin inside another.
const NOSCRIPT = '<noscript><p>a &amp; b</p></noscript>';
const show = (name, root, markup) => console.log(name, root.querySelectorAll('p').length, markup);
const parsed = new DOMParser().parseFromString(`<body>${NOSCRIPT}`, 'text/html');
show('DOMParser', parsed, parsed.body.innerHTML);
console.log(new DOMParser().parseFromString(NOSCRIPT, 'text/html').documentElement.innerHTML);

for (const [where, owner] of [['page', document], ['other', document.implementation.createHTMLDocument()]]) {
  for (const name of ['div', 'template', 'noscript']) {
    const element = owner.createElement(name);
    element.innerHTML = name === 'noscript' ? '<p>a &amp; b</p>' : NOSCRIPT;
    show(`${where} ${name}`, element.content ?? element, `${element.innerHTML} ${element.outerHTML}`);
  }
  const box = owner.createElement('div');
  box.innerHTML = `<template>${NOSCRIPT}</template>`;
  show(`${where} nested`, box.firstChild.content, box.innerHTML);
  box.replaceChildren(owner.createElement('noscript'));
  box.firstChild.append('<&>');
  console.log(box.innerHTML, box.firstChild.innerHTML);
  show(`${where} range`, owner.createRange().createContextualFragment(NOSCRIPT), '');
}

const FORM = '<form><input></form><b></b>';
const form = document.createElement('form');
form.innerHTML = FORM;
console.log(form.innerHTML);
form.lastChild.innerHTML = FORM;
console.log(form.innerHTML);
form.firstChild.outerHTML = FORM;
form.insertAdjacentHTML('afterbegin', FORM);
console.log(form.innerHTML);
form.innerHTML = `<template>${FORM}</template>`;
console.log(form.innerHTML);
form.firstChild.innerHTML = FORM;
console.log(form.innerHTML);
