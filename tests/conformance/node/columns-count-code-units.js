// A column counts UTF-16 code units, so a character beyond ASCII moves it as far as its ASCII stand-in does.
const column = (error) => Number(/:(\d+)\)?$/.exec(error.stack.split('\n')[1])[1]);
const plain = ['e x ab', column(new Error())];
const fancy = ['é 世 😀', column(new Error())];
console.log(fancy[1] - plain[1]);
