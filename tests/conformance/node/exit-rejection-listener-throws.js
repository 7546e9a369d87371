// When an unhandledRejection listener throws, Node 10 reports the other rejections later. Today's Node loses them.
process.on('uncaughtException', (error) => console.log('caught', error.message));
process.on('unhandledRejection', (reason) => {
  console.log('unhandled', reason);
  if (reason === 'first') throw new Error('from the listener');
});
Promise.reject('first');
Promise.reject('second');
