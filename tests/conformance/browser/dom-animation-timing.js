// An animation becomes ready and finishes in frames; its promise settles before its event.
const box = document.body.appendChild(document.createElement('div'));
const fade = box.animate({ opacity: [0, 1] }, 60);
console.log(fade.playState, fade.pending, fade.startTime, fade.currentTime, box.getAnimations().length);
fade.ready.then(() => console.log('ready', fade.pending, fade.startTime !== null));
requestAnimationFrame(() => console.log('first frame', fade.pending));
fade.finished.then(() => {
  console.log('finished', fade.playState, fade.currentTime, box.getAnimations().length);
  requestAnimationFrame(() => console.log('frame after finished'));
});
fade.onfinish = (e) => {
  console.log('finish event', e.currentTime, e.constructor.name);
  setTimeout(second, 30);
};
function second() {
  const slide = box.animate([{ left: '0px' }, { left: '9px' }], { duration: 1000, iterations: 2, delay: 5 });
  slide.finished.catch((e) => console.log('rejected', e.name));
  slide.oncancel = () => console.log('cancel event', slide.playState);
  slide.cancel();
  const jump = box.animate(null, 500);
  jump.finished.then(() => console.log('jumped to', jump.currentTime));
  jump.onfinish = () => console.log('finish event of the jump');
  jump.finish();
  requestAnimationFrame(() => console.log('frame'));
  console.log(slide.playState, jump.playState, slide.effect.getComputedTiming().endTime);
}
