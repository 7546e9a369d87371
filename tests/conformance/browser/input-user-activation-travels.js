// A click activates the page, and a message carries that state only if its sender asks.
const show = (state) => (state ? `${state.hasBeenActive} ${state.isActive}` : state);
const { port1, port2 } = new MessageChannel();
port1.onmessage = ({ data, userActivation }) => console.log(data.name, show(userActivation));
onmessage = ({ data, userActivation }) => {
  console.log('window', data.port instanceof MessagePort, show(userActivation));
  data.port.postMessage({ name: 'asked' }, { includeUserActivation: true });
  data.port.postMessage({ name: 'not asked' });
};
console.log('at first', show(navigator.userActivation));
const button = document.body.appendChild(document.createElement('button'));
button.textContent = 'Go';
button.onclick = () => postMessage({ port: port2 }, { transfer: [port2], includeUserActivation: true });
