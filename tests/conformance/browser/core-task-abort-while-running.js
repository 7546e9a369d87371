// An abort from inside the task rejects its promise, but not once the callback has returned.
const a = new TaskController();
scheduler.postTask(() => { a.abort('inside'); return 1; }, { signal: a.signal }).then((v) => console.log('a', v), (r) => console.log('a rejected', r));
const b = new TaskController();
scheduler.postTask(async () => { await 0; b.abort('later'); return 2; }, { signal: b.signal }).then((v) => console.log('b', v), (r) => console.log('b rejected', r));
scheduler.postTask(() => { queueMicrotask(() => console.log('microtask')); return 3; }).then((v) => console.log('c', v));
scheduler.postTask(() => { queueMicrotask(() => console.log('microtask')); throw 4; }).catch((v) => console.log('d', v));
scheduler.postTask(() => {}, { priority: 'urgent' }).catch((e) => console.log(e.name));
scheduler.postTask(() => {}, { delay: -1 }).catch((e) => console.log(e.name));
scheduler.postTask().catch((e) => console.log(e.name));
