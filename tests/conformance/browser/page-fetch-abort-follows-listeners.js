// A request has a signal of its own, so a fetch rejects only after the listeners of the script's signal have run.
const controller = new AbortController();
fetch('assets/missing', { signal: controller.signal }).catch((error) => console.log(error.name));
controller.signal.onabort = () => queueMicrotask(() => console.log('microtask of the listener'));
controller.abort();
