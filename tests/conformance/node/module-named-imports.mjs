import * as compiled from './assets/shop/compiled.js';
import { first, third } from './assets/shop/literal.js';
import words from './assets/words.json' with { type: 'json' };
import { answer } from 'data:text/javascript,export const answer = 42';
console.log(Object.keys(compiled), compiled.defined, first, typeof third);
console.log(words.greeting, answer);
console.log(import.meta.url.endsWith('/module-named-imports.mjs'), import.meta.filename.startsWith(import.meta.dirname));
for (const specifier of ['./assets/words.json', './assets/shop', './assets/tally', './assets/poem.txt', 'nothing']) {
  await import(specifier).catch((error) => console.log(error.code));
}
console.log((await import('./assets/tally.mjs?a')) === (await import('./assets/tally.mjs?b')));
