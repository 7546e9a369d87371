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
const closed = new BroadcastChannel('news');
closed.close();
try { closed.postMessage(4); } catch (error) { console.log(error.name); }
