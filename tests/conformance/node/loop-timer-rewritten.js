// Libraries write to a timer's underscored fields.
let beats = 0;
const turned = setTimeout(() => {
  console.log('a timeout that repeats', ++beats);
  if (beats < 3) return;
  clearInterval(turned);
  const stopped = setInterval(() => {
    console.log('an interval that stops');
    stopped._repeat = null;
    setTimeout(() => console.log('old callback'), 1)._onTimeout = () => console.log('new callback');
    setTimeout(() => console.log('no callback'), 1)._onTimeout = null;
  }, 1);
}, 1);
turned._repeat = 1;
