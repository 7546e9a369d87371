//! `native:children`: child processes. As in libuv, their pipes are pairs of Unix sockets.

use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::process::{Child, Command, ExitStatus};
use std::rc::Rc;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use rquickjs::convert::List;
use rquickjs::{Ctx, FromJs, IntoJs, Object, Result, Value};

use super::super::failure::SystemFailure;
use super::super::files::fail;
use super::super::values::Data;
use super::Id;
use super::forks::{self, Relative, describe_end};
use super::kernel::Kernel;
use crate::event_loop::{Address, Kind, Priority, Spec};
use crate::node::Node;
use crate::output_file::OutputFile;
use crate::platform::children::{self, Pipe};
use crate::platform::descriptors::OwnedFd;
use crate::platform::{errno, signals};
use crate::script::{Exports, Held, Opaque, Text};
use crate::trace::fork::{Follower, Invitation};

/// libuv learns of it by a signal, and so after the other arrivals of a poll phase.
const ENDED: Spec = Spec::new(Kind::Io).label("child process exit").priority(Priority::BestEffort);

/// How often a script that waits for a child looks whether it has been stopped.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(crate) fn natives(exports: &Exports<'_>) -> Result<()> {
    let node = Node::of(exports.ctx());
    exports.function("askLeave", |ctx: Ctx<'_>| {
        let node = Node::of(&ctx);
        node.cx.note_use(|uses| &mut uses.children);
        node.system.is_real()
    })?;
    exports.value("isClockVirtual", node.cx.is_virtual())?;
    exports.value("spawnsSelf", node.settings.spawns_self)?;
    exports.function("spawn", spawn)?;
    exports.function("run", run)?;
    exports.function("parent", forks::parent)?;
    exports.function("noteSend", forks::note_send)?;
    exports.function("deliver", forks::deliver)?;
    exports.function("openChannel", |ctx: Ctx<'_>, number: i32| {
        let node = Some(Node::of(&ctx)).filter(|node| node.system.is_real())?;
        open_pipe(&node, children::claim_descriptor(number)?.into()).ok()
    })
}

/// What to start. See `Launch` in `children.d.ts`.
struct Launch {
    command: Command,
    args: Vec<String>,
    stdio: Vec<String>,
    script: Option<String>,
}

struct Started {
    child: Child,
    /// Our end of each of its descriptors that is a pipe.
    ends: Vec<Option<Pipe>>,
    /// Present if it has joined the trace.
    follower: Option<Arc<Follower>>,
}

impl<'js> FromJs<'js> for Launch {
    fn from_js(_: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        let launch: Object = value.get()?;
        let text = |name: &str| launch.get(name).map(|Text(text)| text);
        let mut command = Command::new(text("file")?);
        children::set_argv0(&mut command, &text("argv0")?);
        command.current_dir(text("cwd")?).env_clear();
        let args = launch.get::<_, Vec<Text>>("args")?.into_iter().map(|Text(arg)| arg).collect();
        let script = launch.get::<_, Option<Text>>("script")?.map(|Text(name)| name);
        for List((Text(name), Text(value))) in launch.get::<_, Vec<_>>("env")? {
            command.env(name, value);
        }
        if launch.get("detached")? {
            children::detach(&mut command);
        }
        Ok(Self { command, args, stdio: launch.get("stdio")?, script })
    }
}

impl Launch {
    fn start(mut self, node: &Node) -> io::Result<Started> {
        if !node.system.is_real() {
            return fail(errno::EPERM);
        }
        node.settings.outputs.iter().for_each(OutputFile::make_way);
        node.attend_to_buffers();
        let mut ends = Vec::new();
        for (number, kind) in (0..).zip(&self.stdio) {
            let (ours, theirs) = descriptor_for(kind)?;
            ends.push(ours);
            match number {
                0 => _ = self.command.stdin(theirs),
                1 => _ = self.command.stdout(theirs),
                2 => _ = self.command.stderr(theirs),
                _ => children::pass_descriptor(&mut self.command, &theirs, number)?,
            }
        }
        let invitation = self.invite_to_trace(node);
        let child = self.command.args(self.args).spawn()?;
        let follower = invitation.and_then(|it| it.follow(child.id()).ok());
        Ok(Started { child, ends, follower })
    }

    /// If that fails the child runs unrecorded, since watching must not change a run.
    fn invite_to_trace(&mut self, node: &Node) -> Option<Invitation> {
        let (invitation, descriptor) = node.invite(self.script.take()?)?;
        let number = self.stdio.len().try_into().ok()?;
        children::pass_descriptor(&mut self.command, &descriptor, number).ok()?;
        // A flag and not a variable, which the script would see and its own children inherit.
        let at = self.args.iter().position(|arg| arg == "--")?;
        self.args.insert(at, format!("--parent-trace={number}"));
        Some(invitation)
    }
}

fn descriptor_for(kind: &str) -> io::Result<(Option<Pipe>, OwnedFd)> {
    let theirs = match kind {
        "pipe" => return Pipe::pair().map(|(ours, theirs)| (Some(ours), theirs.into())),
        "0" => children::share_stream(io::stdin()),
        "1" => children::share_stream(io::stdout()),
        "2" => children::share_stream(io::stderr()),
        _ => std::fs::File::options().read(true).write(true).open("/dev/null").map(OwnedFd::from),
    };
    Ok((None, theirs?))
}

fn open_pipe(node: &Rc<Node>, end: Pipe) -> io::Result<Id> {
    Ok(node.open_socket("PipeWrap", false, Box::new(Kernel::new(end.into())?))?.id)
}

fn in_background(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name("child".into()).spawn(work).map(drop)
}

fn code_and_signal(status: io::Result<ExitStatus>) -> (Option<i32>, Option<i32>) {
    status.map_or((None, None), |status| (status.code(), children::fatal_signal(status)))
}

fn spawn<'js>(ctx: Ctx<'js>, launch: Launch, on_exit: Held) -> Result<Value<'js>> {
    let node = Node::of(&ctx);
    let started = launch.start(&node).and_then(|Started { child, ends, follower }| {
        let pid = child.id();
        report_end_of(&node, child, follower.clone(), on_exit)?;
        let pipes = ends.into_iter().map(|end| end.map(|end| open_pipe(&node, end)).transpose());
        let relative = follower.map(|it| Opaque::new(Relative::Child(it)));
        Ok(List((pid, pipes.collect::<io::Result<Vec<_>>>()?, relative)))
    });
    started.map_or_else(|error| SystemFailure(error).into_js(&ctx), |it| it.into_js(&ctx))
}

/// The loop reaps the child itself, so the script may signal its number until it has been told.
fn report_end_of(
    node: &Rc<Node>,
    child: Child,
    follower: Option<Arc<Follower>>,
    on_exit: Held,
) -> io::Result<()> {
    let (pid, child, host) = (child.id(), RefCell::new(child), node.clone());
    let own_address = Rc::new(RefCell::new(None::<Address<()>>));
    let to_vacate = own_address.clone();
    let followed = follower.clone().inspect(|it| node.io.forks.add(it.clone()));
    let address = node.cx.address(move |cx, ()| {
        followed.iter().for_each(|it| host.io.forks.remove(it));
        let outcome = code_and_signal(child.borrow_mut().wait());
        host.call(|ctx| on_exit.call(ctx, outcome));
        to_vacate.take().inspect(|address| cx.vacate(address));
    });
    own_address.replace(Some(address.clone()));
    in_background(move || {
        let status = children::await_end(pid);
        let lane = address.handle().tracer().lane("exit-watcher");
        lane.enter();
        let exit = follower.and_then(|it| it.end_by_exit(describe_end(status), &lane));
        let _ = lane.caused_by(exit, || address.send(ENDED, ()));
    })
}

/// When to give up on a child that the script waits for.
struct Limits {
    deadline: Option<Instant>,
    bytes: usize,
    signal: i32,
}

enum PipeEvent {
    Output(usize, Vec<u8>),
    /// A pipe, or the child itself, has ended.
    Ended,
}

fn run<'js>(ctx: Ctx<'js>, launch: Launch, input: Data, limits: Object<'js>) -> Result<Value<'js>> {
    let node = Node::of(&ctx);
    let timeout = Duration::try_from_secs_f64(limits.get::<_, f64>("timeout")? / 1e3).ok();
    let limits = Limits {
        deadline: timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
        bytes: limits.get::<_, f64>("maxBuffer")? as usize,
        signal: limits.get("signal")?,
    };
    let Started { mut child, ends, follower } = match launch.start(&node) {
        Ok(started) => started,
        Err(error) => return SystemFailure(error).into_js(&ctx),
    };
    let mut output = vec![Vec::new(); ends.len()];
    let outcome = communicate(&node, &child, &ends, input.0, &limits, &mut output);
    if outcome.is_err() {
        let _ = signals::send(child.id().cast_signed(), limits.signal);
    }
    ends.iter().flatten().for_each(|end| drop(end.shutdown(Shutdown::Both)));
    while child.try_wait().is_ok_and(|status| status.is_none()) {
        if node.must_stop() {
            child.kill()?;
        }
        thread::sleep(POLL_INTERVAL);
    }
    let status = child.wait();
    follower.inspect(|it| it.end(describe_end(status.as_ref().ok().copied())));
    let (code, signal) = code_and_signal(status);
    let output = output.iter().map(|bytes| node.buffer(&ctx, bytes)).collect::<Result<Vec<_>>>()?;
    List((child.id(), code, signal, output, outcome.err().map(SystemFailure))).into_js(&ctx)
}

/// Feeds a child and collects its output, until it and its pipes have ended.
fn communicate(
    node: &Node,
    child: &Child,
    ends: &[Option<Pipe>],
    input: Vec<u8>,
    limits: &Limits,
    output: &mut [Vec<u8>],
) -> io::Result<()> {
    let (sender, events) = crossbeam_channel::bounded(16);
    if let Some(Some(stdin)) = ends.first() {
        let mut stdin = stdin.try_clone()?;
        in_background(move || drop((stdin.write_all(&input), stdin.shutdown(Shutdown::Write))))?;
    }
    let mut open = 1;
    for (index, end) in ends.iter().enumerate().skip(1) {
        let Some(end) = end else { continue };
        let (end, sender) = (end.try_clone()?, sender.clone());
        in_background(move || forward(end, index, &sender))?;
        open += 1;
    }
    let pid = child.id();
    in_background(move || {
        children::await_end(pid);
        let _ = sender.send(PipeEvent::Ended);
    })?;
    while open > 0 {
        node.attend_to_buffers();
        match events.recv_timeout(POLL_INTERVAL) {
            Ok(PipeEvent::Output(index, bytes)) => output[index].extend(bytes),
            Ok(PipeEvent::Ended) => open -= 1,
            Err(_) => {}
        }
        if output.iter().map(Vec::len).sum::<usize>() > limits.bytes.min(node.settings.memory_limit)
        {
            return fail(errno::ENOBUFS);
        } else if node.must_stop() || limits.deadline.is_some_and(|at| at <= Instant::now()) {
            return fail(errno::ETIMEDOUT);
        }
    }
    Ok(())
}

fn forward(mut end: Pipe, index: usize, events: &Sender<PipeEvent>) {
    let mut buffer = vec![0; 64 << 10];
    loop {
        match end.read(&mut buffer) {
            Ok(count @ 1..) => {
                drop(events.send(PipeEvent::Output(index, buffer[..count].to_vec())))
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return drop(events.send(PipeEvent::Ended)),
        }
    }
}
