// After close(), a worker's broadcasts are dropped, though its own messages still go out.
const source = `
  const channel = new BroadcastChannel('news');
  channel.postMessage('before');
  close();
  channel.postMessage('after');
  postMessage('direct');`;
const heard = [];
new BroadcastChannel('news').onmessage = ({ data }) => heard.push(data);
new Worker(URL.createObjectURL(new Blob([source]))).onmessage = ({ data }) => {
  setTimeout(() => console.log(data, heard.includes('after')), 100);
};
