// A worker imports relative to its own URL and has frames. A module worker takes messages during its top-level await.
const worker = new Worker('assets/worker-imports.js');
worker.onmessage = ({ data }) => {
  console.log(data);
  worker.postMessage(data.startsWith('frame') ? 'reject' : 'throw');
};
worker.onerror = (event) => {
  event.preventDefault();
  console.log(event.filename === `${origin}/assets/worker-imports.js`, event.lineno);
  const module = new Worker('assets/worker-module.js', { type: 'module' });
  module.onmessage = ({ data }) => console.log(data);
  module.postMessage('early');
};
onerror = (message, file, line) => !console.log(file === location.href, line);
throw new Error('in the page');
