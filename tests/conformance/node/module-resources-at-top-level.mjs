// At a module's top level too, only an asynchronous resource is awaited, and each failure suppresses the one before.
import { note } from './assets/resources.mjs';

note('the importer');
const show = (error) => (error.suppressed ? `(${show(error.error)} over ${show(error.suppressed)})` : error);
await import('./assets/failing-resources.mjs').catch((error) => console.log(show(error)));
