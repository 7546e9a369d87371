// A signal from TaskSignal.any takes its abort from some signals and its priority from another.
const priorities = new TaskController({ priority: 'background' });
const aborts = new AbortController();
const follower = TaskSignal.any([aborts.signal], { priority: priorities.signal });
const second = TaskSignal.any([], { priority: follower });
const fixed = TaskSignal.any([priorities.signal], { priority: 'background' });
for (const [name, signal] of Object.entries({ second, follower, fixed, source: priorities.signal })) {
  signal.onprioritychange = (event) => console.log(name, event.previousPriority, signal.priority, second.priority);
  signal.onabort = () => console.log(name, 'aborted');
}
scheduler.postTask(() => console.log('fixed task'), { signal: fixed });
scheduler.postTask(() => console.log('plain task'));
scheduler.postTask(() => console.log('second task'), { signal: second });
scheduler.postTask(() => console.log('never'), { signal: follower, delay: 20 }).catch((reason) => console.log(reason));
priorities.setPriority('user-blocking');
aborts.abort('stopped');
