// process.env holds only strings and plain properties, and unlike a script's proxy it can be cloned.
process.env.KEPT = 1;
const { env } = structuredClone({ env: process.env });
env.KEPT += '!';
console.log(process.env.KEPT, env.KEPT, Object.getPrototypeOf(env) === Object.prototype);

const traps = { has: () => console.log('a trap ran'), getPrototypeOf: () => console.log('a trap ran') };
for (const mistake of [() => structuredClone(new Proxy({}, traps)), () => Object.defineProperty(process.env, 'A', {})]) {
  try {
    mistake();
  } catch ({ name, code }) {
    console.log(name, code);
  }
}
