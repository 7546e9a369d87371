// Every window of a generated program with frames loads this. The top one directs the others, by messages.
//
// Each step ends only when all that it began has been heard of, and only the top window prints. So a program has one
// output, however its processes are scheduled. A step names a window by a number, which wraps around those that exist,
// so that any step can be left out.

function next(target, type, accepts = () => true) {
  return new Promise((resolve) =>
    target.addEventListener(type, function listener(event) {
      if (!accepts(event)) return;
      target.removeEventListener(type, listener);
      resolve(event);
    }),
  );
}

/** A window's place in the tree: the index of each frame on the way down to it. */
const windowAt = (path) => path.reduce((window, index) => window[index], top);
const elementOf = (index) => [...document.querySelectorAll('iframe')].find((it) => it.contentWindow === frames[index]);

function attempt(code) {
  try {
    return String(code());
  } catch (error) {
    return error.name;
  }
}

/** The ways to send a frame elsewhere. Those that start with `own` are taken by the frame, and the others by its parent. */
const MOVES = {
  src: (url, element) => (element.removeAttribute('srcdoc'), (element.src = url)),
  href: (url, element) => (element.contentWindow.location.href = url),
  replace: (url, element) => element.contentWindow.location.replace(url),
  ownAssign: (url) => location.assign(url),
  ownReplace: (url) => location.replace(url),
  ownReload: () => location.reload(),
  ownLink: (url) => Object.assign(document.createElement('a'), { href: url }).click(),
  ownForm: (url) => document.body.appendChild(Object.assign(document.createElement('form'), { action: url })).submit(),
  ownBack: () => history.back(),
};

const heard = [];
const loads = [];
let lastMessage;

/** What any window does when it is asked. */
const services = {
  async add(properties) {
    const element = Object.assign(document.createElement('iframe'), properties);
    await Promise.all([next(element, 'load'), document.body.append(element)]);
  },
  remove: (index) => elementOf(index).remove(),
  expectLoad: (index) => void loads.push(next(elementOf(index), 'load')),
  awaitLoad: async () => void (await loads.pop()),
  move: (how, url, index) => void setTimeout(() => MOVES[how](url, elementOf(index))),
  rename: (to) => void (window.name = to),
  renameElement: (index, to) => void (elementOf(index).name = to),
  pushState: (state) => attempt(() => history.pushState(state, '')),
  describe: () =>
    [location.href, origin, window.name, document.referrer, history.state, frames.length, ...location.ancestorOrigins]
      .concat(performance.getEntriesByType('navigation')[0]?.type)
      .join(' | '),
  look(path) {
    const other = windowAt(path);
    const views = [() => other.origin, () => other.length, () => other.parent === window, () => other.frameElement];
    return [...views, () => other.red === other[0], () => other.blue.closed].map(attempt).join();
  },
  expectMessages() {
    lastMessage = next(window, 'message', ({ data }) => data === 'last');
  },
  send(path, targetOrigins) {
    const { port1, port2 } = new MessageChannel();
    port1.postMessage('before');
    for (const [index, origin] of targetOrigins.entries()) windowAt(path).postMessage(`message ${index}`, origin);
    queueMicrotask(() => {
      windowAt(path).postMessage('last', '*', [port2]);
      port1.postMessage('after');
    });
  },
  async receive(path) {
    const { source, ports } = await lastMessage;
    ports[0].start();
    await next(ports[0], 'message', ({ data }) => heard.push(data) && data === 'after');
    return [...heard.splice(0), source === windowAt(path)].join();
  },
};

addEventListener('message', async ({ data, origin, source }) => {
  if (typeof data === 'string') heard.push(`${data} from ${origin}`);
  if (data.service) source.postMessage({ isAnswer: true, result: await services[data.service](...data.args) }, '*');
});

async function ask(path, service, ...args) {
  windowAt(path).postMessage({ service, args }, '*');
  return (await next(window, 'message', ({ data }) => data.isAnswer)).data.result;
}

function pathsFrom(path) {
  return [path, ...Array.from({ length: windowAt(path).length }, (_, index) => pathsFrom([...path, index])).flat()];
}

const wrap = (paths, number) => paths[number % paths.length];
const anyWindow = (number) => wrap(pathsFrom([]), number);

/** Makes a step for a frame, which gets its path, its parent's, and its index. With no frame, it does nothing. */
function forFrame(step) {
  return async (number, ...args) => {
    const path = wrap(pathsFrom([]).slice(1), number);
    if (path) await step({ path, parent: path.slice(0, -1), index: path.at(-1) }, ...args);
  };
}

const firstLength = history.length;
const describe = async (path) => console.log(`[${path}]`, await ask(path, 'describe'), history.length - firstLength);

async function move({ path, parent, index }, how, url) {
  await ask(parent, 'expectLoad', index);
  await ask(how.startsWith('own') ? path : parent, 'move', how, url, index);
  await ask(parent, 'awaitLoad');
  await describe(path);
}

/** What a program is made of. */
const steps = {
  async add(number, properties) {
    const path = anyWindow(number);
    await ask(path, 'add', properties);
    await describe([...path, windowAt(path).length - 1]);
  },
  remove: forFrame(async ({ path, parent, index }) => {
    const removed = windowAt(path);
    await ask(parent, 'remove', index);
    console.log(`[${path}] removed`, removed.closed, windowAt(parent).length);
  }),
  move: forFrame(move),
  visit: forFrame(async (frame, url) => {
    // Chromium would bring back the frames inside as they were, which renderloop refuses.
    if (windowAt(frame.path).length > 0) return;
    await move(frame, 'ownLink', url);
    await move(frame, 'ownBack');
  }),
  rename: forFrame(({ path }, to) => ask(path, 'rename', to)),
  renameElement: forFrame(({ parent, index }, to) => ask(parent, 'renameElement', index, to)),
  async pushState(number, state) {
    const path = anyWindow(number);
    console.log(await ask(path, 'pushState', state));
    await describe(path);
  },
  async look(...numbers) {
    const [from, to] = numbers.map(anyWindow);
    console.log(`[${from}] sees [${to}]`, await ask(from, 'look', to));
  },
  async send(sender, receiver, targetOrigins) {
    const [from, to] = [sender, receiver].map(anyWindow);
    await ask(to, 'expectMessages');
    await ask(from, 'send', to, targetOrigins);
    console.log(`[${from}] to [${to}]`, await ask(to, 'receive', from));
  },
};

window.direct = (program) => addEventListener('load', () => setTimeout(program, 0, steps));
