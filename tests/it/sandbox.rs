//! What a Node script can and cannot reach when it is rerun, or is a stranger's.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::path::Path;

use renderloop::event_loop::Clock;
use renderloop::host::{Access, Host, Program, Written};
use renderloop::renderer::{Options, Outcome, Renderer};
use renderloop::script::Output;

use crate::support::{PATIENCE, Scratch};

/// Returns stdout too. A script with a file starts in that file's folder, where it can.
fn run(mut program: Program, host: Host, access: Access) -> (String, Outcome) {
    if let Some(folder) = program.path().and_then(Path::parent) {
        program.source = format!("process.chdir({folder:?});{}", program.source).into();
    }
    let (output, captured) = Output::capture();
    let options = Options {
        host,
        access,
        output,
        clock: Clock::Virtual,
        timeout: Some(PATIENCE),
        ..Options::new(program)
    };
    let outcome = Renderer::start(options).unwrap().wait();
    (captured.stdout() + &captured.stderr(), outcome)
}

fn run_file(scratch: &Scratch, access: Access) -> (String, Outcome) {
    run(Program::from_file(scratch.path("main.js")).unwrap(), Host::Node, access)
}

#[test]
fn the_io_cases_print_the_same_in_the_sandbox() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/node");
    let mut count = 0;
    for case in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = case.file_name().unwrap().to_str().unwrap();
        for host in [Host::Node, Host::Node10]
            .into_iter()
            .filter(|_| name.starts_with("io-") && name.ends_with(".js"))
        {
            let Ok(recorded) = fs::read_to_string(case.with_extension(format!("{host}.out")))
            else {
                continue;
            };
            assert_eq!(
                run(Program::from_file(&case).unwrap(), host, Access::Overlay).0,
                recorded,
                "{name} on {host}"
            );
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn writes_are_listed_shared_with_workers_and_never_reach_the_disk() {
    let code = "const fs = require('fs');
        fs.writeFileSync('worker.js', `require('fs').appendFileSync('kept.txt', ' and more')`);
        new (require('worker_threads').Worker)('./worker.js').on('exit', () => {
            console.log(fs.readFileSync('kept.txt', 'utf8'));
            fs.rmSync('worker.js');
            fs.rmSync('old', { recursive: true });
        })";
    let scratch =
        Scratch::new().file("main.js", code).file("kept.txt", "this").file("old/file", "");
    let path = |name| scratch.path(name).canonicalize().unwrap();
    for _ in 0..2 {
        let (printed, outcome) = run_file(&scratch, Access::Overlay);
        assert_eq!(printed, "this and more\n");
        let expected = [
            (path("kept.txt"), Written::File(b"this and more".to_vec())),
            (path("old"), Written::Removed),
        ];
        assert_eq!(outcome.written, expected);
    }
    assert_eq!(fs::read_to_string(path("kept.txt")).unwrap(), "this");
}

#[test]
fn a_sealed_script_sees_only_itself() {
    let code = "const fs = require('fs');
        console.log(fs.readdirSync('.'), fs.readFileSync(__filename, 'utf8').includes('readdirSync'));
        for (const reach of [() => fs.readFileSync('other.js'), () => require('./other.js')]) {
            try { reach() } catch (error) { console.log(error.code) }
        }";
    let (printed, outcome) =
        run_file(&Scratch::new().file("main.js", code).file("other.js", ""), Access::Sealed);
    assert_eq!(printed, "[ 'main.js' ] true\nENOENT\nMODULE_NOT_FOUND\n");
    assert_eq!(outcome.written, []);
}

#[test]
fn real_servers_are_out_of_reach() {
    let scratch = Scratch::new();
    let (tcp, unix) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UnixListener::bind(scratch.path("real.sock")).unwrap(),
    );
    let code = format!(
        "for (const place of [{}, 'real.sock']) require('net').connect(place).on('error', (e) => console.log(e.message))",
        tcp.local_addr().unwrap().port()
    );
    let (printed, _) = run_file(&scratch.file("main.js", code), Access::Overlay);
    assert_eq!(printed.matches("connect ECONNREFUSED").count(), 2, "{printed}");
    assert_eq!(
        printed.matches("in the sandbox a script reaches only the servers").count(),
        2,
        "{printed}"
    );
    tcp.set_nonblocking(true).and_then(|()| unix.set_nonblocking(true)).unwrap();
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(unix.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_server_takes_no_real_port_and_serves_a_worker() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let code = format!(
        "const server = require('net').createServer((peer) => peer.pipe(peer)).listen({port}, '127.0.0.1', () => {{
            const client = `require('net').connect({port}).end('echo').on('data', (data) => console.log(data + ''))`;
            new (require('worker_threads').Worker)(client, {{ eval: true }}).on('exit', () => server.close());
        }})"
    );
    assert_eq!(run(Program::script(&code), Host::Node, Access::Sealed).0, "echo\n");
}
