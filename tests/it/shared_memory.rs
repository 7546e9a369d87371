//! Memory that two threads of a script use at once.

use crate::support::Scratch;

/// On the real clock, where the two threads truly run side by side.
#[test]
fn bytes_can_be_read_while_another_thread_writes_them() {
    let code = "
        const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');
        if (isMainThread) {
          const bytes = Buffer.from(new SharedArrayBuffer(4096)).fill('a');
          const worker = new Worker(__filename, { workerData: bytes });
          worker.once('message', () => {
            const seen = new Set();
            for (let round = 0; round < 300; round++) {
              const texts = [bytes.toString('utf8'), bytes.toString('latin1'), new TextDecoder().decode(bytes)];
              for (const text of texts) seen.add(/^[a\\xf0\\ufffd]{4096}$/.test(text));
              seen.add(bytes.indexOf('b') === -1);
            }
            console.log(...seen);
            worker.terminate();
          });
        } else {
          parentPort.postMessage('writing');
          for (;;) workerData.fill(0xf0).fill(0x61);
        }";
    let scratch = Scratch::new().file("main.cjs", code);
    scratch.start(&["run", "main.cjs"]).finish().succeeds().prints(&["true"]);
}
