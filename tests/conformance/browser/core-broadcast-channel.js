// A broadcast reaches the other channels of its name, oldest first.
const channels = ['a', 'b', 'c'].map((label) => {
  const channel = new BroadcastChannel('news');
  channel.onmessage = (event) => console.log(label, event.data, event.origin === location.origin);
  return channel;
});
channels[0].postMessage(1);
channels[2].postMessage(2);
channels[0].postMessage(3);
const late = new BroadcastChannel('news');
late.onmessage = ({data}) => console.log('late', data);
setTimeout(() => console.log('timer'));
setTimeout(() => {
  channels[0].close();
  try { channels[0].postMessage(4); } catch (e) { console.log(e.name); }
}, 100);
