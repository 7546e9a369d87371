// A million timers, spread over ten durations.
const COUNT = 1_000_000;
let fired = 0;
function fire() {
  if (++fired === COUNT) console.log(fired);
}
for (let i = 0; i < COUNT; i++) setTimeout(fire, 1 + (i % 10));
