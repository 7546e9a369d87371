// A listener handles the next rejection. Node 10 no longer reports that one; today's Node has it in its batch already.
process.on('rejectionHandled', () => console.log('handled late'));
process.on('unhandledRejection', (reason) => {
  console.log('unhandled', reason);
  second.catch(() => console.log('caught second'));
});
Promise.reject('first');
const second = Promise.reject('second');
