//! Stdin, stdout and stderr that are non-blocking, or whose other end has gone. The Node hosts' results are Node 26's.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;

use crate::support::renderloop;

/// Our end of a stream, and a non-blocking one for the process.
fn non_blocking() -> (UnixStream, UnixStream) {
    let (ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    (ours, theirs)
}

/// What a command prints to a non-blocking stdout and stderr that are full when it starts, and its exit code.
fn through_a_full_stream(args: &[&str]) -> (String, Option<i32>) {
    let (mut ours, mut theirs) = non_blocking();
    let full = std::iter::repeat_with(|| theirs.write(&[0; 512])).find_map(Result::err).unwrap();
    assert_eq!(full.kind(), ErrorKind::WouldBlock);
    let (stdout, stderr) = (OwnedFd::from(theirs.try_clone().unwrap()), OwnedFd::from(theirs));
    let mut child = renderloop(args).stdout(stdout).stderr(stderr).spawn().unwrap();
    // The result is the same without this pause. With it, the process nearly always finds the stream still full.
    std::thread::sleep(std::time::Duration::from_millis(200));
    let mut text = String::new();
    ours.read_to_string(&mut text).unwrap();
    (text.replace('\0', ""), child.wait().unwrap().code())
}

#[test]
fn a_non_blocking_output_loses_no_line() {
    for (host, print) in [
        ("browser", "console.log(line)"),
        ("browser", "console.error(line)"),
        ("node", "console.log(line)"),
        ("node", "process.stderr.write(`${line}\\n`)"),
        ("node", "require('fs').writeSync(1, `${line}\\n`)"),
    ] {
        let code =
            format!("for (let i = 0; i < 500; i++) {{ const line = 'x'.repeat(999); {print} }}");
        let (text, code) = through_a_full_stream(&["run", "--host", host, "-e", &code]);
        assert_eq!((text.len(), code), (500_000, Some(0)), "{host}: {print}");
    }
}

#[test]
fn every_command_waits_for_a_non_blocking_output() {
    for (command, expected, code) in [
        ("--help", "Examples:", 0),
        ("--nonsense", "unexpected argument", 2),
        ("run missing.js", "missing.js", 2),
        ("run -e 1 --explain", "script", 0),
        ("run -e 1 --report /dev/stdout", "</html>", 0),
        ("run -e 1 --trace /dev/stdout", "thread_name", 0),
        ("explore -e console.log(6*7)", "42", 0),
        ("demo puzzle-1", "Timeline", 0),
        ("completions bash", "--memory-limit", 0),
    ] {
        let (text, status) = through_a_full_stream(&command.split(' ').collect::<Vec<_>>());
        assert!(text.contains(expected) && status == Some(code), "{command}: {status:?} {text}");
    }
}

#[test]
fn a_child_gets_an_output_that_blocks() {
    let code = "child_process.execSync('head -c 1000000 /dev/zero | tr \"\\\\0\" x', { stdio: 'inherit' })";
    let (text, code) = through_a_full_stream(&["run", "--host", "node", "-e", code]);
    assert_eq!((text.len(), code), (1_000_000, Some(0)));
}

#[test]
fn a_non_blocking_stdin_is_waited_for() {
    let padding = "\n".repeat(1 << 20);
    for (args, input) in [
        (&["run", "-"][..], "console.log('read')"),
        (&["run", "--input", "-", "-e", "onpagehide = () => console.log('read')"], "close"),
        (
            &["run", "--host", "node", "-e", "console.log(fs.readFileSync(0, 'utf8').trim())"],
            "read",
        ),
    ] {
        let (mut ours, theirs) = non_blocking();
        let child =
            renderloop(args).stdin(OwnedFd::from(theirs)).stdout(Stdio::piped()).spawn().unwrap();
        writeln!(ours, "{padding}{input}").unwrap();
        drop(ours);
        assert_eq!(child.wait_with_output().unwrap().stdout, b"read\n", "{args:?}");
    }
}

/// The exit code and the stderr of a script whose stdout has no reader.
fn unread(host: &str, code: &str) -> (i32, String) {
    let (_, writer) = io::pipe().unwrap();
    let ran = renderloop(&["run", "--host", host, "-e", code]).stdout(writer).output().unwrap();
    (ran.status.code().unwrap(), String::from_utf8(ran.stderr).unwrap())
}

#[test]
fn a_script_that_nobody_reads_finishes_with_its_own_code() {
    let job = "process.stdout.on('error', (error) => console.error(error.message));
        console.log(1); console.log(2);
        setTimeout(() => { console.log(3); process.exitCode = 3; }, 1)";
    assert_eq!(unread("node", job), (3, "write EPIPE\nwrite EPIPE\n".into()));
    for host in ["node", "node10"] {
        let careless =
            "console.log(1); console.log(2); console.error('done'); process.exitCode = 3";
        assert_eq!(unread(host, careless), (3, "done\n".into()));
    }
}

#[test]
fn a_closed_stdout_fails_each_kind_of_write() {
    let stream =
        "for (const type of ['error', 'close']) process.stdout.on(type, () => console.error(type));
        console.error(process.stdout.write('a', (error) => console.error(error.code)));
        process.nextTick(console.error, 'tick')";
    assert_eq!(unread("node", stream), (0, "false\nEPIPE\ntick\nerror\nclose\n".into()));
    let files = "try { fs.writeSync(1, 'a') } catch (error) { console.error(error.message) }
        fs.write(1, 'a', (error) => console.error(error.code))";
    assert_eq!(unread("node", files), (0, "EPIPE: broken pipe, write\nEPIPE\n".into()));
}

#[test]
fn an_epipe_that_nothing_handles_is_fatal() {
    for code in [
        "process.stdout.write('a')",
        "setInterval(() => console.log('again'))",
        "new worker_threads.Worker('setInterval(() => console.log(1))', { eval: true })",
    ] {
        let (status, stderr) = unread("node", code);
        assert!(status == 1 && stderr.contains("write EPIPE"), "{code}: {status} {stderr}");
    }
}

#[test]
fn tests_that_nobody_reads_all_run_and_do_not_pass() {
    let code = "for (const name of 'ab') require('node:test')(name, () => console.error(name))";
    assert_eq!(unread("node", code), (1, "a\nb\n".into()));
}

#[test]
fn a_page_that_nobody_reads_keeps_its_verdict() {
    let passing = "console.log(1); setTimeout(() => console.error('done'))";
    assert_eq!(unread("browser", passing), (0, "done\n".into()));
    let (status, stderr) = unread("browser", "console.log(1); setTimeout(() => missing())");
    assert!(status == 1 && stderr.contains("missing is not defined"), "{stderr}");
    let (status, stderr) = unread("browser", "setInterval(() => console.log('again'))");
    assert!(status == 1 && stderr.contains("nobody reads its stdout"), "{stderr}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stderr_fails_the_write() {
    for (code, printed, status) in [
        ("process.stderr.write('a', (error) => console.log(error.code))", "ENOSPC\n", 1),
        ("try { fs.writeSync(2, 'a') } catch (error) { console.log(error.code) }", "ENOSPC\n", 0),
        ("console.error('a'); console.log('done')", "done\n", 0),
    ] {
        let mut command = renderloop(&["run", "--host", "node", "-e", code]);
        let ran = command.stderr(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!((&*ran.stdout, ran.status.code()), (printed.as_bytes(), Some(status)), "{code}");
    }
}
