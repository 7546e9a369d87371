// Headers, Request, Response and FormData, apart from any network.
const attempt = (steps) => {
  try {
    console.log(JSON.stringify(steps()));
  } catch (e) {
    console.log(e.name);
  }
};
const headers = new Headers([['B', ' 1 '], ['a', '2']]);
headers.append('b', '3');
attempt(() => [[...headers], [...headers.keys()], headers.get('B'), headers.has('c')]);
attempt(() => new Headers({ 'a b': 1 }));
attempt(() => Response.error().headers.set('a', 'b'));
attempt(() => new Response('', { status: 99 }));
attempt(() => new Response('x', { status: 204 }));
attempt(() => new Request('a', { method: 'TRACE' }));
attempt(() => [new URLSearchParams('a=1'), 'a', new Blob([], { type: 'A/b' })].map((body) => [...new Response(body).headers]));
(async () => {
  const first = new Request('a#b', { method: 'post', body: 'sent', credentials: 'omit' });
  const second = new Request(first, { headers: { x: 'y' } });
  console.log(second.method, second.credentials, second.url.endsWith('/a#b'), first.bodyUsed, await second.text());
  attempt(() => second.clone());
  console.log((await Response.json({ n: 1 }, { status: 201 }).json()).n);
  const form = await new Response(new URLSearchParams('a=1&b=2&a=3')).formData();
  form.set('a', 'é');
  attempt(() => [...form]);
  const data = await fetch('data:text/x;base64,w6k=');
  console.log(data.status, data.type, data.headers.get('content-type'), await data.text());
  for await (const chunk of new Response('abc').body) console.log(chunk.join());
  const controller = new AbortController();
  const response = await fetch('assets/planets.json', { signal: controller.signal });
  controller.abort();
  await response.text().catch((e) => console.log(e.name));
})();
