//! renderloop as a process: what it inherits, and how it dies. The expected values are Node 26's.

use std::process::Command;

use crate::support::{Ran, Running, Scratch, renderloop};

/// Runs a Node script from a shell, after `setup`.
fn after(setup: &str, code: &str) -> Ran {
    let (scratch, mut shell) = (Scratch::new(), Command::new("bash"));
    let line = format!("{setup} \"$0\" run --host node -e \"$1\"");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_renderloop"), code]).current_dir(scratch.path(""));
    Running::start(&mut shell).finish()
}

#[test]
#[cfg(target_os = "linux")]
fn the_executable_can_be_loaded_at_a_random_address() {
    /// ELF's `ET_DYN`. An executable with a fixed address is an `ET_EXEC`.
    const POSITION_INDEPENDENT: u16 = 3;
    let header = std::fs::read(env!("CARGO_BIN_EXE_renderloop")).unwrap();
    assert_eq!(&header[..4], b"\x7fELF");
    assert_eq!(u16::from_ne_bytes([header[16], header[17]]), POSITION_INDEPENDENT);
}

#[test]
fn the_limit_on_descriptors_is_raised() {
    let code = "for (let i = 0; i < 200; i++) fs.openSync('/dev/null'); console.log('open')";
    after("ulimit -Sn 64; exec", code).succeeds().prints(&["open"]);
}

#[test]
fn ignored_signals_are_not_inherited() {
    let code = "console.log(child_process.spawnSync('sh', ['-c', 'exit 3']).status);
        console.log(child_process.spawnSync('sh', ['-c', 'kill -s USR2 $$']).signal);
        console.log(child_process.spawnSync('sh', ['-c', 'ulimit -c 0; kill -s XFSZ $$']).signal)";
    after("trap '' CHLD USR2 XFSZ; exec", code).succeeds().prints(&["3", "SIGUSR2", "SIGXFSZ"]);
}

#[test]
#[cfg(target_os = "linux")]
fn blocked_signals_are_not_inherited() {
    let code = "process.on('SIGTERM', () => process.exit(5));
        child_process.exec(`kill ${process.pid}`); setTimeout(() => {}, 30_000)";
    after("exec env --block-signal=TERM", code).exits(5);
}

#[test]
fn a_write_past_the_limit_on_file_size_fails() {
    let code = "try { fs.writeFileSync('large', Buffer.alloc(1e5)) } catch (error) { console.log(error.code) }";
    after("ulimit -f 1; exec", code).succeeds().prints(&["EFBIG"]);
}

#[test]
fn the_process_dies_of_the_signal_that_stopped_it() {
    for (name, number) in [("INT", libc::SIGINT), ("TERM", libc::SIGTERM), ("HUP", libc::SIGHUP)] {
        for host in ["browser", "node"] {
            let code = "setInterval(() => {}, 1e6); console.log('ready')";
            let mut running = Running::start(&mut renderloop(&["run", "--host", host, "-e", code]));
            assert_eq!(running.wait_for("ready").signal(name).wait().signal, Some(number));
        }
    }
}

#[test]
fn a_script_that_signals_itself_dies_of_it_and_one_that_exits_does_not() {
    let ending = |code| {
        let ran = after("ulimit -c 0; exec", code);
        (ran.code, ran.signal)
    };
    assert_eq!(ending("process.kill(process.pid, 'SIGINT')"), (None, Some(libc::SIGINT)));
    assert_eq!(ending("process.abort()"), (None, Some(libc::SIGABRT)));
    assert_eq!(ending("process.exit(130)"), (Some(130), None));
    let suspended = "const waker = child_process.exec(`while kill -s CONT ${process.pid}; do sleep 0.05; done`);
        process.kill(process.pid, 'SIGTSTP');
        setTimeout(() => { waker.kill(); process.exit(4); }, 10)";
    assert_eq!(ending(suspended), (Some(4), None));
}

#[test]
#[cfg(target_os = "linux")]
fn a_detached_child_leads_a_session() {
    let code = "const { stdout, pid } = child_process.spawnSync('cat', ['/proc/self/stat'], { detached: true });
        console.log(Number(`${stdout}`.split(' ')[5]) === pid)";
    after("exec", code).succeeds().prints(&["true"]);
}

/// Says whether a quick call has had to wait for one of four slow ones.
const BEHIND_FOUR_HASHES: &str = "let hashed = 0;
    for (let i = 0; i < 4; i++) require('crypto').pbkdf2('a', 'b', 2000, 8, 'sha1', () => hashed++);
    fs.stat('.', () => console.log(hashed))";

#[test]
fn the_pool_has_as_many_threads_as_the_variable_says() {
    let hashed = |size: &str, setup: &str| {
        let code = format!("{setup}; {BEHIND_FOUR_HASHES}");
        let mut command = renderloop(&["run", "--host", "node", "--clock", "virtual", "-e", &code]);
        Running::start(command.env("UV_THREADPOOL_SIZE", size)).finish().succeeds().stdout.clone()
    };
    for (size, expected) in [("1", "4\n"), ("", "4\n"), ("0", "4\n"), (" 5x", "0\n"), ("-1", "0\n")]
    {
        assert_eq!(hashed(size, ""), expected, "{size:?}");
    }
    assert_eq!(hashed("1", "process.env.UV_THREADPOOL_SIZE = 5"), "0\n");
    assert_eq!(hashed("1", "fs.stat('.', () => {}); process.env.UV_THREADPOOL_SIZE = 5"), "4\n");
}

#[test]
fn a_search_knows_the_size_of_the_pool() {
    let code = "for (const name of 'ab') fs.stat('.', () => console.log(name))";
    for (size, status) in [("1", 0), ("2", 1)] {
        let mut command = renderloop(&["explore", "--host", "node", "--check", "-e", code]);
        Running::start(command.env("UV_THREADPOOL_SIZE", size)).finish().exits(status);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn os_tells_what_the_systems_own_tools_do() {
    let code = "const ask = (command) => child_process.execSync(command, { encoding: 'utf8' }).trim();
        const { username, uid, gid } = os.userInfo();
        assert.strictEqual([os.type(), os.hostname(), os.release(), os.version()].join(' '), ask('uname -snrv'));
        assert.strictEqual([username, uid, gid].join('\\n'), ask('id -un; id -u; id -g'));
        assert.strictEqual(ask(`kill -l ${os.constants.signals.SIGUSR2}`), 'USR2');
        assert.strictEqual(os.cpus().length, Number(ask('getconf _NPROCESSORS_ONLN')));
        assert(os.availableParallelism() > 0 && os.freemem() < os.totalmem() && os.uptime() > 0);
        console.log(os.loadavg().length)";
    after("exec", code).succeeds().prints(&["3"]);
}
