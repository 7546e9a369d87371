import './worker-part.js';
onmessage = ({ data }) => postMessage(`module got ${data}, ${self.parts} part, ${import.meta.url === location.href}`);
try { importScripts('worker-part.js'); } catch (error) { postMessage(error.name); }
await new Promise((resolve) => setTimeout(resolve, 100));
postMessage('after await');
