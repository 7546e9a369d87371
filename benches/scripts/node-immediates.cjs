// A chain of a million immediates, each in its own turn of the loop.
const COUNT = 1_000_000;
let ran = 0;
function step() {
  if (++ran < COUNT) setImmediate(step);
  else console.log(ran);
}
setImmediate(step);
