for (const code of ['seven', '', 1.5, {}, null, '7']) {
  try {
    process.exitCode = code;
    console.log('accepted', process.exitCode);
  } catch (error) {
    console.log(error.code);
  }
}
console.log(String(process), process.constructor.name, process instanceof require('events'));
