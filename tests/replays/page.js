onkeydown = (event) => console.log(event.key);
setTimeout(() => {
  requestAnimationFrame(() => console.log('frame'));
  setTimeout(() => console.log('timeout'), 5);
}, 45);
