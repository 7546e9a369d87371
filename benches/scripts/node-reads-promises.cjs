// Many reads of small files, one after another, with promises.
const fs = require('fs');

const READS = 20_000;
const folder = fs.mkdtempSync(`${require('os').tmpdir()}/reads-`);
const files = Array.from({ length: 100 }, (_, i) => `${folder}/${i}.txt`);
for (const file of files) fs.writeFileSync(file, 'x'.repeat(1000));

function finish(total) {
  fs.rmSync(folder, { recursive: true });
  console.log(total);
}

(async () => {
  let total = 0;
  for (let i = 0; i < READS; i++) total += (await fs.promises.readFile(files[i % files.length], 'utf8')).length;
  finish(total);
})();
