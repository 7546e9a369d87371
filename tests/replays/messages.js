const channel = new MessageChannel();
channel.port1.onmessage = () => console.log('message');
fetch('messages.js').then((response) => response.text()).then(() => console.log('text'));
scheduler.postTask(() => channel.port2.postMessage(0), { delay: 2, priority: 'background' });
setTimeout(() => console.log('timeout'), 4);
