// A chain of three million ticks.
const COUNT = 3_000_000;
let ran = 0;
function step() {
  if (++ran < COUNT) process.nextTick(step);
  else console.log(ran);
}
process.nextTick(step);
