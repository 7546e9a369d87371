// Keeps a page busy with timers, messages, fetches, DOM churn and workers, so that a leak shows as growing memory.
//
//   renderloop run benches/scripts/soak.js
//
// Each round leaves nothing behind. Watch the process from outside, with `ps -o rss= -p PID`.

const SECONDS = 600;
const REPORT_EVERY_MS = 10_000;

const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
const sleep = (delay) => new Promise((resolve) => setTimeout(resolve, delay));
const echoUrl = URL.createObjectURL(new Blob(['onmessage = ({ data }) => postMessage(data);']));
const resident = new Worker(echoUrl);
const list = document.body.appendChild(document.createElement('ul'));
const neverAborted = new AbortController().signal;

async function timers(round) {
  for (let i = 0; i < 20; i++) clearTimeout(setTimeout(() => {}, 3_600_000 + round));
  const interval = setInterval(() => {}, 1);
  cancelIdleCallback(requestIdleCallback(() => {}, { timeout: 3_600_000 }));
  await scheduler.postTask(() => scheduler.yield(), { signal: neverAborted });
  await next(AbortSignal.any([neverAborted, AbortSignal.timeout(1)]), 'abort');
  await new Promise(requestAnimationFrame);
  clearInterval(interval);
}

async function messages(round) {
  // The ports are dropped without being closed, as most scripts drop them.
  const { port1, port2 } = new MessageChannel();
  const buffer = new ArrayBuffer(4096);
  port1.postMessage({ round, buffer }, [buffer]);
  await new Promise((resolve) => (port2.onmessage = resolve));
  postMessage(new Map([[round, 'text']]));
  await next(window, 'message');
  const [speaker, listener] = [0, 1].map(() => new BroadcastChannel(`round ${round}`));
  speaker.postMessage(round);
  await next(listener, 'message');
  speaker.close();
  listener.close();
}

async function requests(round) {
  await (await fetch(`soak.js?${round}`, { signal: neverAborted })).text();
  const abandoned = new AbortController();
  fetch('soak.js', { signal: abandoned.signal }).catch(() => {});
  abandoned.abort();
  const request = new XMLHttpRequest();
  request.open('GET', 'soak.js');
  request.send();
  await next(request, 'loadend');
  localStorage.setItem('round', round);
}

async function churn(round) {
  list.innerHTML = `<li id="item-${round}" class="round-${round}"><button>remove</button></li>`.repeat(20);
  const row = list.appendChild(document.createElement('li'));
  new MutationObserver(() => row).observe(row, { attributes: true });
  row.dataset.round = round;
  for (const button of list.querySelectorAll(`.round-${round} button`)) {
    button.addEventListener('click', () => button.parentNode.remove());
    button.click();
  }
  await sleep(0);
}

async function workers(round) {
  const isFresh = round % 5 === 0;
  const worker = isFresh ? new Worker(echoUrl) : resident;
  worker.postMessage({ round, items: Array(100).fill('item') });
  await next(worker, 'message');
  if (isFresh) worker.terminate();
}

async function soak() {
  let round = 0;
  const report = setInterval(
    () => console.log(`${Math.round(performance.now() / 1000)} s: ${round} rounds`),
    REPORT_EVERY_MS,
  );
  for (; performance.now() < SECONDS * 1000; round++) {
    await Promise.all([timers, messages, requests, churn, workers].map((work) => work(round)));
  }
  clearInterval(report);
}

soak();
