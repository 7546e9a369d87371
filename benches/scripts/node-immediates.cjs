// A chain of immediates, a million unless an argument says otherwise, each in its own turn of the loop.
const COUNT = Number(process.argv[2] ?? 1_000_000);
let ran = 0;
function step() {
  if (++ran < COUNT) setImmediate(step);
  else console.log(ran);
}
setImmediate(step);
