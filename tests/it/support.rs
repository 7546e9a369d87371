//! Runs the real binary, in a scratch folder of its own.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use tempfile::TempDir;

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Runs `code` as a page's script, on the virtual clock.
pub fn browser(code: &str) -> Ran {
    Scratch::new().file("main.js", code).run(&["main.js"])
}

/// Runs `code` as a Node script, on the virtual clock.
pub fn node(code: &str) -> Ran {
    Scratch::new().file("main.js", code).run(&["--host", "node", "main.js"])
}

/// The binary, with `args`.
pub fn renderloop(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_renderloop"));
    command.args(args).env("NO_COLOR", "1");
    command
}

/// For what can only be polled.
#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "waited in vain until {what}");
        thread::sleep(Duration::from_millis(1));
    }
}

/// A folder that is removed at the end of the test.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Adds a file, and the folders above it.
    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// `renderloop run --clock virtual ARGS` in this folder, to its end.
    pub fn run(&self, args: &[&str]) -> Ran {
        self.start(&[&["run", "--clock", "virtual"], args].concat()).finish()
    }

    /// Starts `renderloop ARGS` in this folder.
    pub fn start(&self, args: &[&str]) -> Running {
        Running::start(renderloop(args).current_dir(self.0.path()))
    }
}

/// One of a process's outputs, read line by line as it comes.
struct Lines {
    coming: Receiver<String>,
    seen: String,
}

impl Lines {
    fn of(pipe: impl Read + Send + 'static) -> Self {
        let (sender, coming) = crossbeam_channel::unbounded();
        thread::spawn(move || {
            let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
            while pipe.read_until(b'\n', &mut line).unwrap() > 0 {
                let _ = sender.send(String::from_utf8_lossy(&line).into_owned());
                line.clear();
            }
        });
        Self { coming, seen: String::new() }
    }
}

impl Iterator for Lines {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let line = self.coming.recv_timeout(PATIENCE);
        assert_ne!(
            line,
            Err(RecvTimeoutError::Timeout),
            "the process hangs, after printing:\n{}",
            self.seen
        );
        line.ok().inspect(|line| self.seen.push_str(line))
    }
}

/// A process that a test can talk to. It is killed if the test fails first.
pub struct Running {
    child: Child,
    stdin: Option<ChildStdin>,
    stdout: Lines,
    stderr: Lines,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let stdout = Lines::of(child.stdout.take().unwrap());
        let stderr = Lines::of(child.stderr.take().unwrap());
        Self { stdin: child.stdin.take(), child, stdout, stderr }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Writes to the process's stdin.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
        self
    }

    /// The next line of stdout.
    #[track_caller]
    pub fn next_line(&mut self) -> String {
        self.stdout.next().unwrap_or_else(|| panic!("no line came: {:#?}", self.finish()))
    }

    /// Waits until the process has printed `line`.
    #[track_caller]
    pub fn wait_for(&mut self, line: &str) -> &mut Self {
        assert!(
            self.stdout.any(|next| next.trim_end() == line),
            "{line:?} never came: {:#?}",
            self.finish()
        );
        self
    }

    /// Waits until a line on stderr contains `text`.
    #[track_caller]
    pub fn wait_for_report(&mut self, text: &str) -> &mut Self {
        assert!(
            self.stderr.any(|next| next.contains(text)),
            "{text:?} never came: {:#?}",
            self.finish()
        );
        self
    }

    /// Sends a signal such as `INT`.
    pub fn signal(&mut self, name: &str) -> &mut Self {
        signal(self.pid(), name);
        self
    }

    /// Closes stdin and waits for the end.
    #[track_caller]
    pub fn finish(&mut self) -> Ran {
        self.stdin = None;
        self.wait()
    }

    /// Waits for the end, with stdin left open.
    #[track_caller]
    pub fn wait(&mut self) -> Ran {
        self.stdout.by_ref().chain(&mut self.stderr).for_each(drop);
        let status = self.child.wait().unwrap();
        let (code, signal) = (status.code(), status.signal());
        Ran { code, signal, stdout: self.stdout.seen.clone(), stderr: self.stderr.seen.clone() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Sends a signal such as `KILL` to a process that the test started, or to a child of one.
pub fn signal(pid: u32, name: &str) {
    let sent = Command::new("sh").arg("-c").arg(format!("kill -s {name} {pid}")).status().unwrap();
    assert!(sent.success(), "cannot send SIG{name} to {pid}");
}

/// What a finished process left.
#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal killed it.
    pub code: Option<i32>,
    pub signal: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Asserts that stdout is exactly these lines.
    #[track_caller]
    pub fn prints(&self, lines: &[&str]) -> &Self {
        assert_eq!(self.stdout.lines().collect::<Vec<_>>(), lines, "stderr:\n{}", self.stderr);
        self
    }

    /// Asserts that stderr contains `text`.
    #[track_caller]
    pub fn reports(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "no {text:?} in stderr:\n{}", self.stderr);
        self
    }

    /// What a shell would show: the exit code, or 128 + N after a death by signal N.
    pub fn status(&self) -> i32 {
        self.code.or(self.signal.map(|signal| 128 + signal)).unwrap()
    }

    /// Asserts the [status](Self::status).
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.status(), code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts exit code 0 and an empty stderr.
    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        assert_eq!(self.exits(0).stderr, "");
        self
    }
}
