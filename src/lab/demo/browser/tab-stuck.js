setTimeout(() => {
  console.log('tab 1 enters an endless loop');
  for (;;);
}, 100);
