// Outside a tree, an event that was stopped stays so, but only stopImmediatePropagation() silences its next dispatch.
for (const method of ['stopPropagation', 'stopImmediatePropagation']) {
  const [target, event] = [new EventTarget(), new Event('ping')];
  target.addEventListener('ping', () => event[method](), { once: true });
  target.dispatchEvent(event);
  target.addEventListener('ping', () => console.log('heard again'));
  console.log(method, event.cancelBubble);
  target.dispatchEvent(event);
}
console.log(JSON.stringify(new Event('ping')), 'isTrusted' in Event.prototype);

const { port1, port2 } = new MessageChannel();
port1.onmessage = (event) => {
  event.stopPropagation();
  setTimeout(() => {
    console.log('port', event.cancelBubble, event.isTrusted);
    port1.close();
  });
};
port2.postMessage(0);
