// Three million awaits in one function.
(async () => {
  let sum = 0;
  for (let i = 0; i < 3_000_000; i++) sum += await i;
  console.log(`${sum}`);
})();
