const fs = require('fs');

setTimeout(() => console.log('the 100 ms timer fires'), 100);

fs.stat('.', () => {
  console.log('the file callback begins');
  for (const end = Date.now() + 250; Date.now() < end;);
  console.log('the file callback ends');
});
