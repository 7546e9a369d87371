// Modules that are compiled, synthetic, waiting, and broken in the middle of a cycle.
import assert from 'node:assert';
import { waited } from './waits.mjs';

assert.ok(waited && import.meta.url);
assert.equal((await import('./data.json', { with: { type: 'json' } })).default.answer, 42);
for (const name of ['./broken.mjs', './cycle.mjs', './broken.mjs']) await assert.rejects(import(name));
await import('./waits.mjs');

// Only QuickJS accepts this setter. So the text is not rewritten, and the engine's own `import()` runs.
await eval('({ set a(...b) {} }); import("node:fs")');
