async function load() {
  console.log('A');
  await null;
  console.log('B');
  setTimeout(() => console.log('C'));
}

setTimeout(() => {
  Promise.resolve().then(() => console.log('D'));
  console.log('E');
});
setTimeout(() => console.log('F'));

load().then(() => console.log('G'));
console.log('H');
