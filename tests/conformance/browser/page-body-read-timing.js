// A body in memory is read in one task, and a missing body in a microtask. A refused fetch rejects at once.
async function race(name, start) {
  const order = [];
  setTimeout(() => order.push('earlier timer'));
  const settled = start().then(() => order.push('fulfilled'), (e) => order.push(e.name));
  queueMicrotask(() => order.push('microtask'));
  await new Promise((resolve) => setTimeout(() => resolve(order.push('later timer'))));
  await settled;
  console.log(`${name}: ${order.join(', ')}`);
  await scheduler.postTask(() => {});
}
addEventListener('load', async () => {
  await race('text', () => new Response('x').text());
  await race('bad json', () => new Response('x').json());
  await race('bytes', () => new Request('a', { method: 'POST', body: new Uint8Array(2) }).arrayBuffer());
  await race('no body', () => new Response().text());
  await race('data URL', () => fetch('data:,x'));
  await race('bad URL', () => fetch('http://'));
  await race('bad scheme', () => fetch('gopher:hole'));
  await race('GET with a body', () => fetch('a', { body: 'x' }));
  await race('aborted in flight', () => {
    const controller = new AbortController();
    const response = fetch('assets/planets.json', { signal: controller.signal });
    controller.abort();
    return response;
  });
});
