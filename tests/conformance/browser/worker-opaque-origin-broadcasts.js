// A data: worker has an origin of its own, so its broadcasts stay with it. Its `self` cannot be replaced.
const channel = new BroadcastChannel('news');
channel.onmessage = ({ data }) => console.log('the page heard', data);
const source = `
  self = 1;
  new BroadcastChannel('news').onmessage = ({ data, origin }) => postMessage(data + ' from ' + origin + ' ' + self);
  new BroadcastChannel('news').postMessage('a secret');`;
new Worker(`data:text/javascript,${encodeURIComponent(source)}`).onmessage = ({ data }) => {
  console.log(data);
  createImageBitmap(new Blob(['text'])).catch((error) => console.log(error.name));
};
