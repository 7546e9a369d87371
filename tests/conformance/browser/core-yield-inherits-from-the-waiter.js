// After an await, scheduler.yield() has the priority of the task that waited, whoever made or settled the promise.
const shared = Promise.withResolvers();
const doomed = Promise.withResolvers();

async function resume(name, promise) {
  await promise.catch(() => {});
  await scheduler.yield();
  console.log(name);
}

async function resumeAfterThrow(name) {
  try {
    await doomed.promise;
  } catch {
    await scheduler.yield();
    console.log(name);
  }
}

resume('plain', shared.promise);
for (const priority of ['background', 'user-blocking']) {
  scheduler.postTask(() => resume(priority, shared.promise), { priority });
  scheduler.postTask(() => resumeAfterThrow(`${priority}, after a rejection`), { priority });
}
scheduler.postTask(
  () => {
    scheduler.postTask(() => console.log('user-visible task'));
    setTimeout(() => scheduler.yield().then(() => console.log('a timer inherits nothing')));
    shared.resolve();
    doomed.reject(new Error('no'));
  },
  { priority: 'background' },
);
