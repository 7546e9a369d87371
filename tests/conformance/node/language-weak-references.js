// An object that is dropped stays until a collection, so nothing notices in the tasks that follow.
const registry = new FinalizationRegistry((held) => console.log(`finalized ${held}`));
const reference = new WeakRef({ name: 'target' });
registry.register({}, 'first');
registry.register({}, 'second', registry);
console.log(reference.deref().name);
Promise.resolve().then(() => console.log(`microtask ${reference.deref().name}`));
setTimeout(() => console.log(`timer ${registry.unregister(registry)} ${registry.unregister(registry)}`));
