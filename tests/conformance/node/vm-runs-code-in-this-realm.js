// A vm script sees globals and not its caller's scope, is checked when it is made, and keeps its own file and lines.
const vm = require('vm');
const hidden = 1;

console.log(vm.runInThisContext('var counter = 0; typeof hidden'), globalThis.counter, hidden);
const script = new vm.Script('++counter');
console.log(globalThis.counter, script.runInThisContext(), script.runInThisContext());
try {
  new vm.Script('let let');
} catch (error) {
  console.log(error.name);
}
const { stack } = vm.runInThisContext('\nnew Error()', { filename: 'named.js', lineOffset: 10 });
console.log(/named\.js:\d+/.exec(stack)[0]);
console.log(vm.compileFunction('return a + b', ['a', 'b'])(1, 2));
