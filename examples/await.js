// renderloop run examples/await.js --explain --report steps.html
async function greet(user, greeting) {
  console.log(greeting, user.name);
  await null;
  console.log('after the await');
}

setTimeout(() => console.log('a timer'));
setTimeout(() => console.log('a later timer'), 50);
requestAnimationFrame(() => console.log('a frame'));

Promise.resolve().then(() => console.log('a promise'));
greet({ name: 'Ada' }, 'hello');

console.log('the end of the script');
