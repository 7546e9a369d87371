// Blobs are read in later tasks. A reader fires every event from a task, except those of abort().
function watch(reader) {
  for (const type of ['loadstart', 'progress', 'abort', 'load', 'loadend']) {
    reader.addEventListener(type, (e) => {
      console.log(type, reader.readyState, `${reader.result}`, `${e.loaded}/${e.total}`);
      queueMicrotask(() => console.log('microtask after', type));
    });
  }
  return new Promise((resolve) => reader.addEventListener('loadend', resolve));
}
(async () => {
  const blob = new Blob(['hé', new Uint8Array([33]), new Blob(['?'])], { type: 'Text/Plain' });
  console.log(blob.size, blob.type, await blob.slice(-2).text(), new File([blob], 'a.txt').name);
  for (const [method, abort] of [['readAsText', false], ['readAsDataURL', false], ['readAsText', true]]) {
    const reader = new FileReader();
    const ended = watch(reader);
    reader[method](blob);
    if (abort) reader.abort();
    console.log('called', method);
    await ended;
  }
  const url = URL.createObjectURL(blob);
  const response = fetch(url);
  URL.revokeObjectURL(url);
  console.log(await (await response).text());
  await fetch(url).catch((e) => console.log('revoked', e.name));
  const copy = structuredClone({ file: new File(['abc'], 'b.txt', { type: 'a/b' }) }).file;
  console.log(copy.name, copy.type, await copy.text());
})();
