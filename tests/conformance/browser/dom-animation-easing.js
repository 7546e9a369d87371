// An animation's progress is eased.
const EASINGS = 'linear ease ease-in ease-out ease-in-out cubic-bezier(.3,-1,.7,2) step-start step-end steps(4) steps(4,jump-none) steps(4,jump-both)';
for (const easing of EASINGS.split(' ')) {
  for (const direction of ['normal', 'reverse']) {
    const animation = document.body.animate([], { delay: 10, duration: 100, fill: 'both', easing, direction });
    animation.pause();
    const progressAt = (time) => ((animation.currentTime = time), animation.effect.getComputedTiming().progress.toFixed(3));
    console.log(easing, direction, [0, 10, 33, 70, 110].map(progressAt).join(' '));
  }
}
