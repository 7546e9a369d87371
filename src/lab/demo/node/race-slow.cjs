setTimeout(() => console.log('timeout'), 0);
setImmediate(() => console.log('immediate'));
for (const end = Date.now() + 3; Date.now() < end;);
