// Requests that are queued on an async generator all settle, in order, however it ends.
const show = (name, promise) => promise.then(
  ({ value, done }) => console.log(name, value, done),
  (error) => console.log(name, 'rejected', error),
);
function ask(name, generator, requests) {
  requests.forEach((method, i) => show(`${name} ${i} ${method}`, generator[method](i)));
}

async function* one() { yield 'a'; }
async function* failing() { await null; throw 'oops'; }
async function* tidy() { try { yield 'a'; yield 'b'; } finally { await null; console.log('tidied'); } }
async function* outer() { yield* one(); }
async function* selfish() { show('own', self.next()); show('own again', self.next()); }

ask('one', one(), ['next', 'next', 'next', 'next', 'next']);
ask('unstarted', one(), ['return', 'next', 'throw', 'return', 'next']);
ask('failing', failing(), ['next', 'next', 'throw', 'next']);
ask('tidy', tidy(), ['next', 'return', 'next', 'return', 'next']);
ask('outer', outer(), ['next', 'next', 'next', 'next']);
const self = selfish();
ask('selfish', self, ['next', 'next']);

(async () => {
  for (let tick = 1; tick <= 8; tick++) {
    await null;
    console.log('tick', tick);
  }
})();
