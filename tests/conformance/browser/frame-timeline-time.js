// During a frame the document's timeline shows the frame's time, even if nothing is animated.
requestAnimationFrame((time) => {
  while (performance.now() < time + 5);
  console.log(Math.abs(document.timeline.currentTime - time) < 0.01);
});
