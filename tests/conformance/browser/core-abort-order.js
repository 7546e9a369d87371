// Every dependent signal is marked as aborted before any listener runs, and they are told oldest first.
const controller = new AbortController();
const signals = { source: controller.signal };
signals.first = AbortSignal.any([signals.source]);
signals.ofFirst = AbortSignal.any([signals.first]);
signals.twice = AbortSignal.any([signals.source, signals.source, signals.first]);
for (const [name, signal] of Object.entries(signals).reverse()) {
  signal.addEventListener('abort', (event) => console.log(name, event.isTrusted, signals.twice.aborted, signal.reason));
}
const target = new EventTarget();
target.addEventListener('ping', () => console.log('never'), { signal: controller.signal });
controller.signal.onabort = () => target.dispatchEvent(new Event('ping'));
controller.abort(null);
