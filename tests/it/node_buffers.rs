//! Calls keep a script's buffers rather than copy them. The recorded cases show the order; these show the rest.

use crate::support::Scratch;

/// Checks what `code` prints on each clock.
#[track_caller]
fn prints(code: &str, lines: &[&str]) {
    for clock in ["real", "virtual"] {
        let args =
            ["run", "--host", "node", "--clock", clock, "--memory-limit", "64MiB", "-e", code];
        Scratch::new().start(&args).finish().exits(0).prints(lines);
    }
}

#[test]
fn a_buffer_that_is_reused_at_once_corrupts_the_file() {
    let code = "const stream = fs.createWriteStream('', { fd: fs.openSync('out', 'w') }), byte = Buffer.alloc(1);
        setImmediate(() => {
          stream.write(byte.fill('a'));
          stream.end(byte.fill('b'), () => console.log(fs.readFileSync('out', 'utf8')));
        })";
    prints(code, &["bb"]);
}

#[test]
fn two_reads_into_one_buffer_both_see_the_later() {
    let code = "fs.writeFileSync('in', 'ab');
        const fd = fs.openSync('in'), byte = Buffer.alloc(1);
        process.env.UV_THREADPOOL_SIZE = 1;
        for (const at of [0, 1]) fs.read(fd, byte, 0, 1, at, () => console.log(`${byte}`));
        for (const start = Date.now(); Date.now() - start < 200; );";
    prints(code, &["b", "b"]);
}

#[test]
#[cfg(target_os = "linux")]
fn many_calls_on_one_buffer_take_little_memory() {
    for call in [
        "fs.write(fd, buffer, () => {})",
        "fs.writeFile('/dev/null', buffer, () => {})",
        "fs.read(zeros, buffer, () => {})",
        "file.write(buffer.subarray(i))",
        "child.write(buffer)",
    ] {
        let code = format!(
            "const buffer = Buffer.alloc(4e6, 1), fd = fs.openSync('/dev/null', 'w'), zeros = fs.openSync('/dev/zero');
            const file = fs.createWriteStream('/dev/null');
            const child = child_process.spawn('cat', {{ stdio: ['pipe', 'ignore'] }}).stdin;
            for (let i = 0; i < 100; i++) {call};
            child.end();
            process.on('exit', () => console.log(/VmHWM:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status'))[1] < 200e3))"
        );
        prints(&code, &["true"]);
    }
}

#[test]
fn the_writes_that_wait_for_a_thread_outlive_an_exit() {
    let code = "const buffer = Buffer.alloc(3e6, 1), fd = fs.openSync('out', 'a');
        for (let i = 0; i < 10; i++) fs.write(fd, buffer, () => {});
        process.exit()";
    for clock in ["real", "virtual"] {
        let scratch = Scratch::new();
        scratch.start(&["run", "--host", "node", "--clock", clock, "-e", code]).finish().exits(0);
        assert_eq!(scratch.path("out").metadata().unwrap().len(), 30_000_000);
    }
}

#[test]
fn overlapping_and_shared_parts_are_written_and_filled_in_order() {
    let code = "const whole = crypto.randomBytes(6e6), shared = new Uint8Array(new SharedArrayBuffer(3)).fill(7);
        const parts = [whole.subarray(5), shared, whole.subarray(9, 9), whole, whole.subarray(2, 8)];
        const fd = fs.openSync('out', 'w+'), expected = Buffer.concat([Buffer.alloc(1), ...parts]);
        fs.writev(fd, parts, 1, () => {
          console.log(fs.readFileSync('out').equals(expected));
          const rest = Buffer.alloc(9);
          fs.readv(fd, [shared, rest], expected.length - 5, (error, count) => {
            console.log(count, Buffer.concat([shared, rest], count).equals(expected.subarray(-5)));
          });
        })";
    prints(&format!("const crypto = require('crypto'); {code}"), &["true", "5 true"]);
}

#[test]
fn a_buffer_that_is_transferred_under_a_call_fails_it() {
    let code = "fs.writeFileSync('in', 'abc');
        const fd = fs.openSync('in', 'r+'), bytes = new Uint8Array(3);
        const show = (error) => console.log(/transferred/.test(error.message));
        fs.read(fd, bytes, 0, 3, 0, show);
        fs.write(fd, bytes, show);
        bytes.buffer.transfer();
        process.on('exit', () => console.log(fs.readFileSync('in', 'utf8')))";
    prints(code, &["true", "true", "abc"]);
}
