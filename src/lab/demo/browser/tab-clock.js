for (let tick = 1; tick <= 5; tick++) {
  setTimeout(() => console.log(`tab 2 ticks: ${tick}`), 200 * tick);
}
