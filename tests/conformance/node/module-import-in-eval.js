// Code from `eval` and `new Function` imports relative to the file that made it, and keeps its scope.
const { direct, indirect, constructed } = require('./assets/imports-by-eval.js');
(async () => {
  for (const load of [direct, indirect, constructed]) console.log(JSON.stringify((await load()).default));
})();
