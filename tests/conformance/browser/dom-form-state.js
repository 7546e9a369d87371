// The state of controls, and what scripted clicks, focus and submission fire.
const show = (label, read) => {
  try {
    console.log(label, JSON.stringify(read()));
  } catch (error) {
    console.log(label, 'throws', error.name);
  }
};
const make = (html) => Object.assign(document.createElement('div'), { innerHTML: html });
const form = document.body.appendChild(make(`<form id="f"><input name="title" value="old" required><textarea name="note">a</textarea>
<input type="radio" name="size" value="s" checked><input type="radio" name="size" value="m" checked><input type="checkbox" name="ok">
<select name="pick"><option disabled>x<option> one  two <option value="3">three</select><input type="number" name="n" min="2">
<fieldset disabled><input name="off"></fieldset><label id="tag"><input type="range" name="r"></label><button name="go" value="1">Go</button></form>`)).firstChild;
const { title, note, size, ok, pick, n, off, r, go } = form.elements;
show('named', () => [form.title === title, form.note === note, form[0] === title, form.length, size.length, size.value, form.method, form.id]);
show('values', () => [title.value, note.value, ok.value, pick.value, pick.selectedIndex, r.value, go.type, pick.type, off.matches(':disabled')]);
show('dirty', () => ((title.value = 'a\nb'), title.setAttribute('value', 'new'), (n.value = 'x'), [title.value, title.selectionStart, n.value, title.cloneNode().value]));
show('select', () => [((pick.value = 'none'), pick.selectedIndex), ((pick.options[2].selected = true), pick.value), pick.querySelector(':checked').text]);
show('data', () => [...new FormData(form, go)]);
for (const type of ['click', 'input', 'change', 'submit', 'reset', 'invalid', 'formdata', 'focus', 'blur', 'focusin', 'focusout']) {
  form.addEventListener(type, (e) => {
    console.log(' ', type, e.target.name || e.target.id, e.isTrusted, e.constructor.name, ok.checked, size.value);
    if (type === 'submit') e.preventDefault();
  }, true);
}
show('box', () => ok.click());
show('canceled radio', () => (size[0].addEventListener('click', (e) => e.preventDefault()), size[0].click(), size.value));
show('checked radio', () => size[1].click());
show('plain event', () => (ok.dispatchEvent(new Event('click')), ok.checked));
show('label', () => (tag.click(), [r.labels.length, tag.control === r, document.activeElement.tagName]));
show('invalid', () => ((n.value = 1), go.click(), [n.validity.rangeUnderflow, form.matches(':invalid'), document.activeElement.name]));
show('valid', () => ((n.value = 2), form.requestSubmit()));
show('reset', () => (form.reset(), [title.value, ok.checked, pick.value, size.value]));
show('focus', () => (off.focus(), note.focus(), form.matches(':focus-within')));
show('remove focused', () => (note.remove(), document.activeElement.tagName));
