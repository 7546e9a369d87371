// Inserted scripts with `async = false` keep their order; an inline module takes a task; text that comes late still runs.
const add = (properties) => document.body.appendChild(Object.assign(document.createElement('script'), properties));
onload = () => setTimeout(() => {
  setTimeout(() => console.log('timer before'));
  add({ type: 'module', text: 'console.log("inline module")' });
  setTimeout(() => console.log('timer after'));
  add({}).append('console.log("late text")');
  add({ src: '', onerror: () => console.log('empty source') });
  setTimeout(() => {
    for (const id of ['first', 'second']) add({ id, src: 'assets/announce.js', async: false, onload: () => console.log('load of', id) });
    add({ src: 'assets/no-such-script.js', async: false, onerror: () => console.log('error of third') });
  }, 30);
}, 30);
