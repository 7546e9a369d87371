// Calls, array loops, short-lived objects and strings, with no event loop.
const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

function countPrimes(limit) {
  const isComposite = new Uint8Array(limit);
  let count = 0;
  for (let n = 2; n < limit; n++) {
    if (isComposite[n]) continue;
    count++;
    for (let multiple = n * 2; multiple < limit; multiple += n) isComposite[multiple] = 1;
  }
  return count;
}

const tree = (depth) => (depth === 0 ? null : { left: tree(depth - 1), right: tree(depth - 1) });
const sizeOf = (node) => (node === null ? 0 : 1 + sizeOf(node.left) + sizeOf(node.right));

function countWords(count) {
  const seen = new Map();
  for (let i = 0; i < count; i++) {
    const word = `word-${(i * 7919) % 10_007}`;
    seen.set(word, (seen.get(word) ?? 0) + 1);
  }
  return seen.size;
}

console.log([fibonacci(30), countPrimes(2_000_000), sizeOf(tree(19)), countWords(300_000)].join(' '));
