importScripts('worker-part.js', './worker-part.js');
requestAnimationFrame(() => postMessage(`frame after ${self.parts} parts, in ${location.pathname}`));
onunhandledrejection = (event) => {
  event.preventDefault();
  postMessage(`rejection ${event.reason}`);
};
onmessage = ({ data }) => {
  if (data === 'reject') Promise.reject('seen');
  else throw new Error('last');
};
