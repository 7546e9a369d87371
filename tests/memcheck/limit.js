// More objects than valgrind must be seen to count, and then a halt at the memory limit.
const kept = Array.from({ length: 50000 }, () => ({}));
for (;;) kept.push(new ArrayBuffer(1 << 20));
