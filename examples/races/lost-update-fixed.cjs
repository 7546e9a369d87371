// Each deposit waits for the one before it, so none is lost.
//   renderloop explore examples/races/lost-update-fixed.cjs --check
const { mkdtempSync, writeFileSync } = require('node:fs');
const { readFile, rm, writeFile } = require('node:fs/promises');
const { tmpdir } = require('node:os');
const { setTimeout: sleep } = require('node:timers/promises');

const folder = mkdtempSync(`${tmpdir()}/bank-`);
const account = `${folder}/balance`;
writeFileSync(account, '100');

let lastDeposit = Promise.resolve();

function deposit(amount) {
  lastDeposit = lastDeposit.then(async () => {
    const balance = Number(await readFile(account, 'utf8'));
    await writeFile(account, String(balance + amount));
  });
  return lastDeposit;
}

Promise.all([deposit(10), sleep(5).then(() => deposit(5))]).then(async () => {
  console.log('balance', await readFile(account, 'utf8'));
  await rm(folder, { recursive: true });
});
