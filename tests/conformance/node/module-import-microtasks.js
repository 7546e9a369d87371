// A chain of thens is a ruler for how many microtasks a dynamic import takes.
import('./assets/tally.mjs').then(() => console.log('imported'));
let ruler = Promise.resolve();
for (let i = 1; i <= 12; i++) ruler = ruler.then(() => console.log('ruler', i));
setImmediate(() => console.log('immediate'));
