// A context's globals are its object's properties, from the first statement on, and its classes are its own.
const vm = require('vm');
const attempt = (act) => {
  try {
    console.log(act());
  } catch (error) {
    console.log(error.name, error.code, error instanceof Error);
  }
};
const box = { count: 1, peek: () => `${box.count} ${typeof box.later}`, get self() { return this; } };
console.log(vm.isContext(box), vm.createContext(box) === box, vm.isContext(box));
const run = (code) => attempt(() => vm.runInContext(code, box));
run('var count = count + 1; peek(); function later() { return count; }');
box.count = 10;
console.log(box.later(), box.later instanceof Function);
run('"use strict"; var bare; let hidden = 1; [bare, hidden, "bare" in this].join()');
run('hidden + typeof missing');
run('missing');
run('"use strict"; missing = 1');
run('implicit = 1; this.explicit = 2; (0, eval)("var evaluated = count"); eval("function direct() {}"); evaluated');
run('var twice; function twice() {} { function nested() {} } typeof twice + typeof nested');
run('delete implicit');
console.log(Object.keys(box).filter((key) => key !== 'bare').sort().join());
run('[self === this, globalThis === this, Object.keys(this).includes("count"), Object.keys(this).includes("Array")].join()');
run('Object.defineProperty(this, "fixed", { value: 1 }); fixed = 2; fixed');
console.log(Object.getOwnPropertyDescriptor(box, 'fixed'));
run('"use strict"; fixed = 2');
run('JSON = 1; typeof new WeakRef({}).deref() + typeof console.log');
console.log(box.JSON, typeof JSON);
run('let hidden');
run('(');
run('({ list: [1], map: new Map([[1, 2]]), date: new Date(0) })');
attempt(() => vm.runInContext('1', {}));
attempt(() => vm.createContext(1));
attempt(() => vm.createContext({}, { microtaskMode: 'never' }));

const script = new vm.Script('++n');
const boxes = [{ n: 1 }, Object.create({ n: 5 })];
console.log(boxes.map((each) => script.runInNewContext(each)), boxes, script.runInContext(boxes[0]));
console.log(vm.compileFunction('return count + a', ['a'], { parsingContext: box })(1));
const seen = [];
const spy = new Proxy({ a: 1 }, { set: (target, key, value) => (seen.push(key), Reflect.set(target, key, value)) });
console.log(vm.runInNewContext('b = a + 1; b', spy), seen[0]);
const plain = vm.createContext(vm.constants.DONT_CONTEXTIFY);
console.log(vm.runInContext('var own = 1; globalThis', plain) === plain, plain.own, typeof plain.Array);
vm.runInNewContext('import("fs")').catch((error) => console.log(error.code));
