// Node 10 closes an iterator that has ended or failed, if the last round before that ended in `continue`.
function items(name, last) {
  let count = 0;
  return {
    [Symbol.asyncIterator]: () => ({
      next: async () => (++count < 3 ? { value: count, done: false } : last()),
      return: async () => (console.log(name, 'closed'), {}),
    }),
  };
}
(async () => {
  for (const [end, last] of [['ends', () => ({ done: true })], ['fails', () => Promise.reject(1)]]) {
    for (const round of [0, 1, 2]) {
      const name = `${end}, continued in round ${round}:`;
      try {
        for await (const item of items(name, last)) if (item === round) continue;
      } catch (error) {
        console.log(name, 'threw');
      }
      console.log(name, 'over');
    }
  }
})();
