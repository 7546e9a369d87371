// A script that cannot be loaded gives a plain event. An error in one that ran goes on to the window.
const url = (code) => URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
onerror = (message, file, line, column, error) => {
  console.log('window', message, line, error);
  return true;
};
const run = (label, source, options) => new Promise((resolve) => {
  const worker = new Worker(source, options);
  worker.onmessage = ({ data }) => console.log(label, data);
  worker.onerror = (event) => {
    console.log(label, event.constructor.name, event.message);
    setTimeout(resolve);
  };
});
(async () => {
  await run('missing', 'assets/missing.js');
  await run('module syntax', url('let = = 1'), { type: 'module' });
  await run('module', url('postMessage(name); throw new Error("thrown")'), { type: 'module', name: 'named' });
  await run('classic', url(`onerror = (message) => { postMessage(message); };
    try { importScripts(origin + '/assets/missing.js'); } catch (error) { postMessage(error.name); }
    throw new RangeError('five');`));
  for (const source of ['http://elsewhere.invalid/worker.js', 'http://']) {
    try { new Worker(source); } catch (error) { console.log(error.name); }
  }
})();
