// Start to exit.
console.log('hello');
