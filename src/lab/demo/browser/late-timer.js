setTimeout(() => console.log('the 50 ms timer fires'), 50);

console.log('the work begins');
for (const end = performance.now() + 300; performance.now() < end;);
console.log('the work ends');
