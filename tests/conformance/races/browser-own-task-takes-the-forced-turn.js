// After three overdue timers a queued task is forced, but one of Chromium's own tasks can take that turn.
let timerB;
function spin(ms) {
  const end = performance.now() + ms + 0.5;
  while (performance.now() < end);
}
const channelA = new MessageChannel();
setTimeout(() => {
  (function nest(left) {
    if (left > 0) return void setTimeout(nest, 3, left - 1);
    console.log('start');
    setTimeout(() => {
      console.log('timeout 16');
    }, 0);
    spin(4);
    channelA.port1.start();
    {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => {
        console.log('channel 55', data);
        channelA.port2.close();
      };
      port2.postMessage(0);
      port2.postMessage(1);
      port2.close();
    }
    timerB = setTimeout(() => {
      console.log('timeout 56');
    }, 20);
    timerB = setTimeout(() => {
      console.log('timeout 59');
    }, 5);
    spin(20);
    spin(8);
    setTimeout(() => {
      console.log('timeout 79');
    }, 0.5);
    spin(4);
  })(7);
}, 50);
