// Shared workers with one URL and name are one thread, which gets a port for each. Its errors stay with it.
const source = `
  let clients = 0;
  onerror = () => true;
  onconnect = ({ data, ports: [port], source }) => {
    port.postMessage([self, name, ++clients, JSON.stringify(data), source === port, typeof postMessage].join(' '));
    throw new Error('unseen');
  };`;
const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));

function connect(...args) {
  return new Promise((resolve) => {
    const worker = new SharedWorker(...args);
    worker.port.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => resolve(`${event}`);
  }).then(console.log);
}

(async () => {
  await connect(url, 'one');
  await connect(url, { name: 'one' });
  await connect(url, 'two');
  await connect(url, { name: 'one', type: 'module' });
  await connect('assets/missing.js');
  await connect('data:text/javascript,{');
})();
