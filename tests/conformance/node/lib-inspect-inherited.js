// `showHidden` also lists the accessors and data of the script's own nearest three prototypes.
const { inspect } = require('util');
class A {
  get a() { return 1; }
  set w(value) {}
  method() {}
  get twice() { return 0; }
}
A.prototype.data = 5;
class B extends A {
  x = 1;
  get b() { return this.x; }
  set b(value) {}
  get twice() { return 1; }
}
class C extends B { get c() { return 2; } }
class D extends C { get d() { return 2; } }
class List extends Array { get last() { return 1; } }
class Day extends Date { get name() { return 1; } }
const plain = Object.create({ get z() { return 1; }, y: 2 });
for (const value of [new A(), new B(), new D(), List.of(1), new Day(0), plain, B.prototype, { a: { b: new A() } }, { a: { b: { c: new A() } } }]) {
  console.log(inspect(value, { showHidden: true }));
}
for (const option of ['getters', 'sorted', 'colors']) console.log(JSON.stringify(inspect(new B(), { showHidden: true, [option]: true })));
console.log('%o', new A());
