// A module keeps the store that it entered across its top-level awaits and imports.
import { AsyncLocalStorage } from 'node:async_hooks';

const storage = new AsyncLocalStorage({ defaultValue: 'none' });
await null;
console.log(storage.getStore());
storage.enterWith('module');
await new Promise((resolve) => storage.run('timer', setTimeout, resolve, 1));
console.log(storage.getStore());
await import('node:path');
console.log(storage.getStore());
await storage.run('importer', () => import('node:os').then(() => console.log(storage.getStore())));
console.log(storage.getStore());
