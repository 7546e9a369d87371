// ref and unref give back their receiver, and leave the timer alone if that is something else.
const timer = setTimeout(() => console.log('fired'), 1);
const other = {};
console.log(timer.unref.call(other) === other, timer.ref.call(other) === other, timer.hasRef());
