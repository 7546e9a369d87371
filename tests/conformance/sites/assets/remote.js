// Lets a case run code in other windows, one step at a time, so that its order is certain.

/** The next message that is `wanted`, or that `wanted` accepts. */
const next = (wanted) => new Promise((resolve) => {
  addEventListener('message', function listener(event) {
    if (typeof wanted === 'function' ? !wanted(event.data) : event.data !== wanted) return;
    removeEventListener('message', listener);
    resolve(event);
  });
});

/** Runs a function in a window that shows `puppet.html`, and gives its result or the name of its error. */
async function ask(target, code, ...ports) {
  target.postMessage({ code: `${code}` }, '*', ports);
  return (await next((data) => data?.hasResult)).data.result;
}

addEventListener('message', async ({ data, source, ports }) => {
  if (!data?.code) return;
  const result = await (async () => (0, eval)(`(${data.code})`)(...ports))().catch((error) => error.name);
  source.postMessage({ hasResult: true, result }, '*');
});

const puppet = (host, query = '') => `http://${host}/assets/puppet.html${query}`;
const loaded = (element) => new Promise((resolve) => element.addEventListener('load', resolve, { once: true }));
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Adds an iframe with these properties, and gives it once it has loaded. */
async function add(properties) {
  const frame = Object.assign(document.createElement('iframe'), properties);
  await Promise.all([loaded(frame), document.body.append(frame)]);
  return frame;
}

function attempt(code) {
  try { return String(code()); } catch (error) { return error.name; }
}
