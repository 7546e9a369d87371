// Some of an element's events come in a task, and others with the next frame, ahead of its callbacks.
const log = console.log;
const add = (html) => document.body.appendChild(document.createRange().createContextualFragment(html).firstChild);
const watch = (target, types) =>
  types.split(' ').forEach((type) => target.addEventListener(type, (event) => log(' ', type, event.newState ?? '')));
const nextFrame = () => requestAnimationFrame(() => log('  frame'));
const timer = (name) => setTimeout(() => log('  timer', name));

const scenes = {
  details() {
    const details = add('<details></details>');
    watch(details, 'toggle');
    details.open = true;
    timer('between');
    details.open = false;
    timer('after');
  },
  dialog() {
    const dialog = add('<dialog></dialog>');
    watch(dialog, 'beforetoggle toggle');
    dialog.show();
    timer('between');
    dialog.close();
  },
  field() {
    const field = add('<input value="abcd">');
    watch(field, 'selectionchange');
    field.setSelectionRange(1, 2);
    field.setSelectionRange(1, 2);
    timer('after');
  },
  framed() {
    const [dialog, field] = [add('<dialog open></dialog>'), add('<input value="abcd">')];
    nextFrame();
    watch(dialog, 'close');
    watch(field, 'focus select');
    field.select();
    dialog.close();
  },
  replacement() {
    const field = Object.assign(add('<input>'), { value: 'abcd' });
    for (const mode of ['preserve', 'select', 'start', 'end']) {
      field.setRangeText('xy', 1, 2, mode);
      log(' ', mode, field.value, field.selectionStart, field.selectionEnd);
    }
  },
  selection() {
    const text = add('<p>abcd</p>').firstChild;
    const selection = getSelection();
    document.addEventListener('selectionchange', () => log('  selectionchange'), { once: true });
    timer('before');
    selection.collapse(text, 3);
    selection.extend(text, 1);
    log(' ', `${selection}`, selection.type, selection.anchorOffset, selection.getRangeAt(0).startOffset);
    timer('after');
  },
  style() {
    timer('before');
    watch(add('<style>p {}</style>'), 'load');
    timer('after');
  },
  entries() {
    const form = add('<form></form>');
    form.onformdata = ({ formData }) => formData.append('added', 'by a listener');
    log(' ', new FormData(form).get('added'));
  },
  disabled() {
    const button = add('<button></button>');
    button.focus();
    watch(button, 'blur');
    button.disabled = true;
    nextFrame();
    log(' ', document.activeElement.localName);
  },
  instant() {
    const animation = add('<p></p>').animate({ opacity: [0, 1] }, 0);
    animation.finished.then(() => log('  finished'));
    animation.ready.then(() => log('  ready'));
  },
};

(async () => {
  for (const [name, scene] of Object.entries(scenes)) {
    log(name);
    scene();
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    await scheduler.postTask(() => {}, { priority: 'background' });
  }
})();
