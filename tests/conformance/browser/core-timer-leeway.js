// Short timers are precise. Other delayed tasks have 8 ms of leeway, and line up at its end.
AbortSignal.timeout(10).onabort = () => console.log('signal, 10 ms');
scheduler.postTask(() => console.log('task, 10 ms'), { delay: 10 });
for (const delay of [10, 13, 25]) setTimeout(() => console.log('timer,', delay, 'ms'), delay);
