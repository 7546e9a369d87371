// The document ends in a task of its own, behind those that its script queued. `load` follows in the same task.
setTimeout(() => console.log('timer', document.readyState));
onmessage = () => console.log('message', document.readyState);
postMessage(1);
document.addEventListener('DOMContentLoaded', () => {
  console.log('DOMContentLoaded');
  setTimeout(() => console.log('its timer', document.readyState));
});
onload = () => console.log('load');
