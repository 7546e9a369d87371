// `process.exit` ends by calling `process.reallyExit`, which a library may have wrapped.
const { reallyExit } = process;
process.reallyExit = (code) => {
  console.log('cleaning up before', code);
  reallyExit.call(process, code + 1);
};
process.on('exit', (code) => console.log('exit', code));
process.exit(3);
