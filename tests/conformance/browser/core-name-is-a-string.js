// A window's `name` and `status` are strings, whatever `var` stores in them. A rejection event always holds a promise.
var name = 5;
var status = [1, 2];
console.log(typeof name, name + 1, typeof status, status.length);
console.log(new PromiseRejectionEvent('unhandledrejection', { promise: 1 }).promise instanceof Promise);
try {
  postMessage(0, { targetOrigin: null });
} catch (error) {
  console.log(error.name);
}
