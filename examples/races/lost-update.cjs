// Two deposits each read the balance, add to it and write it back. One can overwrite the other.
//   renderloop explore examples/races/lost-update.cjs
const { mkdtempSync, writeFileSync } = require('node:fs');
const { readFile, rm, writeFile } = require('node:fs/promises');
const { tmpdir } = require('node:os');
const { setTimeout: sleep } = require('node:timers/promises');

const folder = mkdtempSync(`${tmpdir()}/bank-`);
const account = `${folder}/balance`;
writeFileSync(account, '100');

async function deposit(amount) {
  const balance = Number(await readFile(account, 'utf8'));
  await writeFile(account, String(balance + amount));
}

Promise.all([deposit(10), sleep(5).then(() => deposit(5))]).then(async () => {
  console.log('balance', await readFile(account, 'utf8'));
  await rm(folder, { recursive: true });
});
