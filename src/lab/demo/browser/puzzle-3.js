const say = (letter) => () => console.log(letter);

async function returns() {
  return Promise.resolve();
}
async function awaits() {
  await Promise.resolve();
}
const gate = new Promise((open) => {
  setTimeout(() => {
    open();
    console.log('A');
  });
});

setTimeout(say('B'));
gate.then(say('C'));
returns().then(say('D'));
awaits().then(say('E'));
Promise.resolve().then(say('F')).then(say('G')).then(say('H'));
