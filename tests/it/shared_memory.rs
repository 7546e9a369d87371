//! Memory that two threads of a script use at once.

use renderloop::host::{Host, Program};
use renderloop::renderer::{Options, Renderer};
use renderloop::script::Output;

use crate::support::{Scratch, node, wait_until};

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
              seen.add(/^[a\\xf0\\ufffd]{4096}$/.test(new (require('string_decoder').StringDecoder)().end(bytes)));
              seen.add(/^(61|f0){4096}$/.test(bytes.toString('hex')));
              seen.add(Buffer.compare(bytes, Buffer.from('a')) === 1);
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

/// The engine could move or free such memory at any time but while it is lent.
#[test]
fn a_buffer_that_has_shrunk_or_gone_lends_only_what_is_left() {
    let code = "
        const buffer = new ArrayBuffer(4, { maxByteLength: 8 });
        const [tracking, fixed] = [new Uint8Array(buffer).fill(97), new Uint8Array(buffer, 0, 4)];
        const show = () => console.log([tracking, fixed].map((view) => new TextDecoder().decode(view)).join());
        show();
        buffer.resize(2);
        show();
        buffer.transfer();
        show();";
    node(code).succeeds().prints(&["aaaa,aaaa", "aa,", ","]);
}

#[test]
fn one_renderers_shared_memory_does_not_count_against_another() {
    let start = |host| {
        let code = "globalThis.kept = new SharedArrayBuffer(40 << 20); console.log('kept'); setInterval(() => {}, 1000)";
        let (output, captured) = Output::capture();
        let mut options = Options::new(Program::script(code));
        (options.host, options.output, options.memory_limit) = (host, output, 64 << 20);
        let renderer = Renderer::start(options).unwrap();
        let is_settled = || !captured.stdout().is_empty() || renderer.remote().is_stopping();
        wait_until("the buffer is made or refused", is_settled);
        assert_eq!(captured.stdout(), "kept\n");
        renderer
    };
    for renderer in [Host::Node, Host::Node, Host::Browser, Host::Browser].map(start) {
        renderer.remote().close();
        renderer.wait();
    }
}

#[test]
fn a_renderers_threads_have_one_limit_for_shared_memory() {
    let code = "
        const { Worker, isMainThread } = require('worker_threads');
        for (let round = 0; round < 5; round++) new SharedArrayBuffer(20 << 20);
        globalThis.kept = new SharedArrayBuffer(36 << 20);
        require('fs').writeSync(1, `kept ${isMainThread}\\n`);
        if (isMainThread) new Worker(__filename);";
    let ran = Scratch::new().file("main.cjs", code).run(&["--memory-limit", "64MiB", "main.cjs"]);
    assert!(ran.stderr.contains("passed the memory limit"), "{}", ran.stderr);
    ran.prints(&["kept true"]);
}
