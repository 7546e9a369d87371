// Many reads of small files, one after another, with callbacks.
const fs = require('fs');

const READS = 20_000;
const folder = fs.mkdtempSync(`${require('os').tmpdir()}/reads-`);
const files = Array.from({ length: 100 }, (_, i) => `${folder}/${i}.txt`);
for (const file of files) fs.writeFileSync(file, 'x'.repeat(1000));

function finish(total) {
  fs.rmSync(folder, { recursive: true });
  console.log(total);
}

let [done, total] = [0, 0];
function onRead(error, text) {
  if (error) throw error;
  total += text.length;
  if (++done < READS) fs.readFile(files[done % files.length], 'utf8', onRead);
  else finish(total);
}
fs.readFile(files[0], 'utf8', onRead);
