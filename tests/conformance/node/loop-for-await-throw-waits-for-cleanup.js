// An exception leaves a `for await` loop only once the iterator has closed, and it wins over one from the closing.
async function* items(name, failsToClose) {
  try {
    yield 1;
    yield 2;
  } finally {
    await null;
    console.log('closed', name);
    if (failsToClose) throw new Error('from closing');
  }
}

async function plain() {
  for await (const item of items('plain', true)) throw new Error(`from item ${item}`)
}

async function nested() {
  first: for await (const outer of items('outer'))
    for await (const inner of items('inner')) {
      if (outer === 1) continue first;
      throw undefined;
    }
}

async function unharmed() {
  if (items) for await (const e of [1, 2]) console.log('item', e);
  else console.log('never');
  for await (const item of items('broken', true)) break;
}

for (const run of [plain, nested, unharmed]) run().catch((error) => console.log(run.name, error && error.message));
let chain = Promise.resolve();
for (let turn = 1; turn <= 20; turn++) chain = chain.then(() => console.log(turn));
