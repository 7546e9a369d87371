// Each step of a stream takes a fixed number of microtasks. Seeded random scenes log every event with that count.
let seed = 7;
let tick, events;
const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const pick = (...choices) => choices[below(choices.length)];
const log = (...words) => void events.push(`${tick}:${words.join(' ')}`);
const show = (value) => (value instanceof TypeError ? 'TypeError' : JSON.stringify(value?.done ? 'end' : (value?.value ?? value)));
const watch = (name, promise) =>
  promise.then(
    (value) => log(name, show(value)),
    (reason) => log(name, 'rejected', show(reason)),
  );

const [now, soon, later] = [() => {}, () => Promise.resolve(), () => Promise.resolve().then()];
function step(name, work) {
  const end = pick(now, now, now, soon, soon, later, later, () => Promise.reject('failure'));
  return (...args) => (log(name), work?.(...args), end());
}
function readable() {
  let left = below(4);
  const pull = step('pull', (controller) => (left-- > 0 ? controller.enqueue(left) : controller.close()));
  return new ReadableStream({ start: pick(now, later), pull, cancel: step('cancel') }, { highWaterMark: below(3) });
}
const writable = () =>
  new WritableStream({ write: step('write'), close: step('close'), abort: step('abort') }, { highWaterMark: 1 + below(2) });

function act(...actions) {
  for (let left = 1 + below(4); left > 0; left--) {
    let moment = Promise.resolve();
    for (let wait = pick(0, 0, 2, 7); wait > 0; wait--) moment = moment.then();
    moment.then(pick(...actions));
  }
}
function consume(stream) {
  const reader = stream.getReader();
  const read = () => watch('read', reader.read());
  watch('reader closed', reader.closed);
  act(read, read, read, read, () => watch('canceled', reader.cancel('bored')), () => reader.releaseLock());
}
function produce(stream) {
  const writer = stream.getWriter();
  const write = () => watch('written', writer.write('chunk'));
  watch('writer closed', writer.closed);
  act(write, write, write, () => watch('ready', writer.ready), () => watch('closed', writer.close()), () => watch('aborted', writer.abort('stop')));
}
async function loop(stream, breaks) {
  for await (const chunk of stream) if ((log('item', chunk), breaks)) break;
}

const scenes = {
  read: () => consume(readable()),
  write: () => produce(writable()),
  tee: () => readable().tee().forEach(consume),
  iterate: () => watch('loop', loop(readable(), below(2))),
  pipe: () => watch('piped', readable().pipeTo(writable())),
  transform() {
    const pair = new TransformStream({ transform: step('transform', (chunk, to) => to.enqueue(chunk)), flush: step('flush') });
    produce(pair.writable);
    consume(pair.readable);
  },
};

(async () => {
  for (const [name, scene] of Object.entries(scenes)) {
    for (let round = 0; round < 10; round++) {
      [tick, events] = [0, []];
      const count = () => ++tick < 80 && queueMicrotask(count);
      queueMicrotask(count);
      scene();
      await scheduler.postTask(() => {});
      console.log(name, events.join(', '));
    }
  }
  const text = new Response('né').body.pipeThrough(new TextDecoderStream()).pipeThrough(new TextEncoderStream());
  const response = new Response(text);
  console.log(await response.clone().text(), response.bodyUsed, await response.text(), response.bodyUsed);
})();
