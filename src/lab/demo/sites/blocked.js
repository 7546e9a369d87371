window.onWheel = (event) => console.log(`wheel by ${event.deltaY}`);
onscroll = () => console.log(`scroll to ${scrollY}`);

setTimeout(() => {
  console.log('the main thread is stuck');
  for (const end = performance.now() + 250; performance.now() < end;);
  console.log(`it is free again, and sees scrollY ${scrollY}`);
}, 50);
