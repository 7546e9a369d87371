//! Node's I/O where it meets other programs, the virtual clock and the end of a run.

use std::fs;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::thread;

use crate::support::{Running, Scratch, node, renderloop};

const CLOCKS: [&str; 2] = ["real", "virtual"];
/// More than the kernel's buffers hold, so that writers have to wait.
const LARGE: usize = 24 << 20;

fn start(scratch: &Scratch, clock: &str) -> Running {
    scratch.start(&["run", "--host", "node", "--clock", clock, "main.js"])
}

fn script(code: &str) -> Scratch {
    Scratch::new().file("main.js", code)
}

#[test]
fn echoes_for_another_program() {
    let code =
        "const server = require('net').createServer((peer) => { peer.pipe(peer); server.close() });
        server.listen(0, '127.0.0.1', () => {
            require('fs').writeFileSync('port', `${server.address().port}`);
            console.log('listening');
        })";
    let sent: Vec<u8> = (0..251).collect::<Vec<u8>>().repeat(LARGE / 251);
    for clock in CLOCKS {
        let scratch = script(code);
        let mut running = start(&scratch, clock);
        running.wait_for("listening");
        let port: u16 = fs::read_to_string(scratch.path("port")).unwrap().parse().unwrap();
        let (client, mut received) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), Vec::new());
        thread::scope(|scope| {
            scope.spawn(|| {
                (&client).write_all(&sent).and_then(|()| client.shutdown(Shutdown::Write)).unwrap()
            });
            (&client).read_to_end(&mut received).unwrap();
        });
        assert!(received == sent, "{} of {} bytes came back", received.len(), sent.len());
        running.finish().succeeds();
    }
}

#[test]
fn connects_to_another_program() {
    for clock in CLOCKS {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let scratch = script(&format!(
            "const client = require('net').connect({}, '127.0.0.1').setEncoding('utf8').end(Buffer.alloc({LARGE}));
            for (const name of ['connect', 'data', 'end', 'close']) client.on(name, (...all) => console.log(name, ...all))",
            server.local_addr().unwrap().port()
        ));
        let mut running = start(&scratch, clock);
        let (mut peer, _) = server.accept().unwrap();
        let count = std::io::copy(&mut peer, &mut std::io::sink()).unwrap();
        peer.write_all(count.to_string().as_bytes()).unwrap();
        drop(peer);
        running.finish().succeeds().prints(&[
            "connect",
            &format!("data {LARGE}"),
            "end",
            "close false",
        ]);
    }
}

#[test]
fn a_unix_server_hears_of_a_reset_and_removes_its_file() {
    let scratch = script(
        "const server = require('net').createServer((peer) => {
            peer.on('error', (error) => console.log(error.code)).on('close', () => server.close());
            peer.write('never read', () => console.log('written'));
        }).listen('here.sock', () => console.log('listening'))",
    );
    let mut running = start(&scratch, "real");
    running.wait_for("listening");
    let client = UnixStream::connect(scratch.path("here.sock")).unwrap();
    running.wait_for("written");
    drop(client);
    running.finish().succeeds().prints(&["listening", "written", "ECONNRESET"]);
    assert!(!scratch.path("here.sock").exists());
}

#[test]
fn the_kernels_sockets_are_served_in_nodes_order() {
    let recorded = include_str!("../conformance/node/io-socket-ready-order.node.out");
    let scratch = script(include_str!("../conformance/node/io-socket-ready-order.js"));
    start(&scratch, "real").finish().succeeds().prints(&recorded.lines().collect::<Vec<_>>());
}

#[test]
fn a_quick_read_does_not_overtake_a_job_that_has_finished() {
    let scratch = script(
        "const fs = require('fs');
        fs.mkdir('made', () => console.log('mkdir'));
        while (!fs.existsSync('made'));
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
        fs.stat('made', () => console.log('stat'))",
    );
    start(&scratch, "real").finish().succeeds().prints(&["mkdir", "stat"]);
}

#[test]
fn a_pipe_that_is_opened_not_to_block_fails_rather_than_waits() {
    let scratch = script(
        "const fs = require('fs'), { O_NONBLOCK, O_RDWR, O_WRONLY } = fs.constants;
        fs.open('pipe', O_WRONLY | O_NONBLOCK, (error) => {
            console.log(error.code);
            fs.read(fs.openSync('pipe', O_RDWR | O_NONBLOCK), (error) => console.log(error.code));
        })",
    );
    assert!(Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap().success());
    start(&scratch, "real").finish().succeeds().prints(&["ENXIO", "EAGAIN"]);
}

#[test]
fn an_idle_socket_or_stdin_does_not_hold_virtual_time_back() {
    let scratch = script(
        "const server = require('net').createServer().listen(0, '127.0.0.1');
        process.stdin.on('data', (data) => console.log(`got ${data}`)).on('end', () => server.close());
        setTimeout(() => console.log('a day later'), 864e5)",
    );
    start(&scratch, "virtual")
        .wait_for("a day later")
        .write("this")
        .finish()
        .succeeds()
        .prints(&["a day later", "got this"]);
}

#[test]
fn a_paused_stdin_lets_the_script_end() {
    let scratch = script("process.stdin.once('data', () => process.stdin.pause())");
    start(&scratch, "real").write("line\n").wait().succeeds();
}

#[test]
fn stdin_can_be_read_in_every_way() {
    let ways = [
        "console.log(require('fs').readFileSync(0, 'utf8'))",
        "console.log(require('fs').readFileSync('/dev/stdin', 'utf8'))",
        "require('fs').readFile(0, 'utf8', (_, text) => console.log(text))",
        "process.stdin.pipe(process.stdout)",
    ];
    for (code, clock) in ways.into_iter().flat_map(|code| CLOCKS.map(|clock| (code, clock))) {
        let scratch = script(code).file("input", "one\ntwo");
        start(&scratch, clock).write("one\ntwo").finish().succeeds().prints(&["one", "two"]);
        let mut from_file = renderloop(&["run", "--host", "node", "--clock", clock, "-e", code]);
        let stdout = from_file
            .stdin(fs::File::open(scratch.path("input")).unwrap())
            .output()
            .unwrap()
            .stdout;
        assert_eq!(String::from_utf8_lossy(&stdout).trim_end(), "one\ntwo", "{code}");
    }
}

#[test]
fn a_named_pipe_is_read_without_stopping_the_loop() {
    for clock in CLOCKS {
        let scratch = script(
            "require('fs').readFile('pipe', 'utf8', (_, text) => console.log(text));
            setTimeout(() => console.log('timer'), 5)",
        );
        assert!(Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap().success());
        let mut running = start(&scratch, clock);
        running.wait_for("timer");
        fs::write(scratch.path("pipe"), "at last").unwrap();
        running.finish().succeeds().prints(&["timer", "at last"]);
    }
}

#[test]
fn a_signal_ends_jobs_that_never_would() {
    let stuck = [
        "require('crypto').pbkdf2('a', 'b', 2 ** 31 - 1, 64, 'sha512', () => {}); require('fs').read(0, () => {})",
        "require('crypto').pbkdf2Sync('a', 'b', 2 ** 31 - 1, 64, 'sha512')",
        "require('fs').readFileSync(0)",
    ];
    for code in stuck {
        let scratch = script(&format!("console.log('stuck'); {code}"));
        let mut running = scratch.start(&["run", "--host", "node", "--grace", "10ms", "main.js"]);
        let ran = running.wait_for("stuck").signal("TERM").wait();
        assert!(!ran.exits(143).stderr.contains("left behind"), "{code}: {ran:?}");
    }
}

#[test]
fn on_the_virtual_clock_a_job_takes_effect_when_its_time_has_come() {
    node(
        "const fs = require('fs');
        fs.writeFile('note', 'x', () => console.log('callback'));
        console.log(fs.existsSync('note'));
        for (const end = Date.now() + 5; Date.now() < end; );
        console.log(fs.existsSync('note'))",
    )
    .prints(&["false", "true", "callback"]);
}

#[test]
fn random_values_follow_the_seed() {
    let scratch = script(
        "const c = require('crypto'); console.log(c.randomBytes(9), c.randomInt(1e9), c.randomUUID())",
    );
    let with_seed = |seed| {
        scratch.run(&["--host", "node", "--seed", seed, "main.js"]).succeeds().stdout.clone()
    };
    assert_eq!(with_seed("1"), with_seed("1"));
    assert_ne!(with_seed("1"), with_seed("2"));
}

#[test]
fn an_exit_lists_the_writes_that_it_abandons() {
    let code = "const fs = require('fs'), net = require('net');
        fs.createWriteStream('done').end('all of it', () => {
            fs.writeFile('whole', 'héllo', () => {});
            fs.createWriteStream('log').write('abc');
            net.connect(server.address().port, '127.0.0.1').end('four');
            process.exit();
        });
        const server = net.createServer().listen(0, '127.0.0.1')";
    for (host, whole, written) in
        [("node", "the callback of a write", "héllo"), ("node10", "a write", "")]
    {
        let scratch = script(code);
        let ran = scratch.run(&["--host", host, "main.js"]);
        let expected = [
            &format!("{whole} of 6 bytes to whole"),
            "3 bytes buffered for log",
            "4 bytes buffered for a socket",
        ];
        assert_eq!(ran.stderr.lines().count(), 1 + expected.len(), "{ran:?}");
        for ((line, what), number) in ran.stderr.lines().skip(1).zip(expected).zip(3..) {
            assert!(
                line.starts_with(&format!("  {what}, from "))
                    && line.contains(&format!("main.js:{number}:")),
                "{ran:?}"
            );
        }
        assert_eq!(fs::read_to_string(scratch.path("whole")).unwrap(), written);
    }
}

#[test]
fn what_we_lack_fails_by_name() {
    node("require('fs').watch('.')").exits(1).reports("fs.watch is not supported");
    node("require('crypto').scrypt()").exits(1).reports("crypto.scrypt is not supported");
}
