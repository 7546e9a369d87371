//! The calls that read and write a file's bytes.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use rquickjs::{Result, Value};

use super::super::System;
use super::super::buffers::{Buffers, Snapshot};
use super::super::conflicts::{Intent, Step, Use};
use super::super::failure::During;
use super::super::files::{Follow, GivesUp, Open, first_piece};
use super::super::job::{Job, JobKind, Means, Progress, Stepped, then_after};
use super::super::printing::stream_of;
use super::super::values::{Answer, Data};
use super::Arguments;
use crate::platform::{errno, flags};

/// The most that one `read` of a regular file is taken to find in the kernel's memory.
pub(super) const MAX_SMALL_READ: u64 = 64 << 10;

/// Opening a named pipe for writing waits for a reader.
pub(super) fn open_patiently(
    system: &System,
    path: &Path,
    flags: i32,
    mode: u32,
    gives_up: GivesUp,
) -> io::Result<Open> {
    let is_a_pipe = || system.files().stat(path).is_ok_and(|stat| stat.kind() == flags::S_IFIFO);
    let is_nonblocking = flags & flags::O_NONBLOCK != 0;
    loop {
        match system.files().open(path, flags, mode) {
            Err(error)
                if error.raw_os_error() == Some(errno::ENXIO)
                    && !is_nonblocking
                    && is_a_pipe()
                    && !gives_up() =>
            {
                thread::sleep(Duration::from_millis(5));
            }
            result => return result.map(|file| Open::new(file).nonblocking(is_nonblocking)),
        }
    }
}

/// `usual`, unless the file is a pipe or a terminal.
fn job_kind_on(args: &Arguments, fd: i32, usual: JobKind) -> JobKind {
    if args.node.system.file(fd).is_ok_and(|open| open.may_wait()) { JobKind::Wait } else { usual }
}

pub(super) fn job_kind_of_opening(flags: i32) -> JobKind {
    if flags == flags::O_RDONLY { JobKind::SmallRead } else { JobKind::Change }
}

pub(super) fn opening(path: &Path, flags: i32, mode: u32) -> Step {
    let follows = flags & (flags::O_EXCL | flags::O_NOFOLLOW) == 0;
    let follow = if follows { Follow::Yes } else { Follow::No };
    let words = if flags & flags::O_TRUNC == 0 { "opens the file" } else { "empties the file" };
    Step::new(words, [Use::Path(path.into(), follow, Intent::Open { flags, mode })])
}

pub(super) fn uses_of_transfer(fd: i32, position: Option<u64>, intent: Intent) -> Vec<Use> {
    let own_position = position.is_none().then_some(Use::Position(fd));
    own_position.into_iter().chain([Use::Descriptor(fd, intent)]).collect()
}

pub(super) fn open(args: &mut Arguments) -> Result<Job> {
    let (path, flags, mode) = (args.path()?, args.take()?, args.take()?);
    args.plan(|| opening(&path, flags, mode).and(Use::NewDescriptor));
    Ok(Job::new("fs.open", job_kind_of_opening(flags), move |system, gives_up| {
        let fd = open_patiently(system, &path, flags, mode, gives_up)
            .and_then(|open| system.descriptors().insert(open));
        Ok(Answer::Number(fd.during("open", &[&path])?.into()))
    }))
}

pub(super) fn close(args: &mut Arguments) -> Result<Job> {
    let fd = args.take()?;
    args.plan(|| Step::only([Use::Close(fd)]));
    Ok(Job::new("fs.close", JobKind::SmallRead, move |system, _| match fd {
        0..=2 => Ok(Answer::Nothing),
        _ => system.descriptors().close(fd).during("close", &[]).map(Answer::from),
    }))
}

/// Takes the buffers to fill, or the most bytes for a new one.
pub(super) fn read(args: &mut Arguments) -> Result<Job> {
    let (fd, place, position): (_, Value, _) = (args.take()?, args.take()?, args.unsigned()?);
    let (length, buffers) = match place.as_number() {
        Some(length) => (length as usize, None),
        None => place.get().map(|buffers: Buffers| (buffers.len(), Some(buffers)))?,
    };
    let usual =
        if length as u64 <= MAX_SMALL_READ { JobKind::SmallRead } else { JobKind::LargeRead };
    args.plan(|| Step::new("reads", uses_of_transfer(fd, position, Intent::Read)));
    let job = Job::new("fs.read", job_kind_on(args, fd, usual), move |system, gives_up| {
        let mut bytes = vec![0; length];
        let count = system
            .file(fd)
            .and_then(|open| open.read(&mut bytes, position, gives_up))
            .during("read", &[])?;
        bytes.truncate(count);
        Ok(Answer::Buffer(bytes))
    });
    Ok(buffers.into_iter().fold(job, Job::filling))
}

/// Takes a buffer and its new contents, for an operation that has those already but takes Node a trip through the pool.
pub(super) fn fill(args: &mut Arguments) -> Result<Job> {
    let (buffers, Data(bytes)) = (args.take()?, args.take()?);
    Ok(Job::new("pool job", JobKind::SmallRead, |_, _| Ok(Answer::Buffer(bytes))).filling(buffers))
}

/// Plans the steps of [`write_from`], which have these `uses`.
pub(super) fn plan_write(args: &mut Arguments, length: usize, uses: impl Fn() -> Vec<Use>) {
    args.plan(|| Step::new("writes", uses()));
    if first_piece(length) < length {
        args.plan(|| Step::new("writes the rest", uses()));
    }
}

/// Writes the job's data from `start` on, and then gives `answer`.
pub(super) fn write_from(
    means: &Means,
    (open, position): (Arc<Open>, Option<u64>),
    start: usize,
    answer: Answer,
) -> Stepped {
    let write = |bytes: &[u8], before| {
        open.write_all(bytes, position.map(|at| at + before), means.gives_up)
    };
    let length = means.data.len();
    if !means.is_watched {
        means.data.write_with(write).during("write", &[])?;
        return Ok(Progress::Done(answer));
    }
    let end = if start == 0 { first_piece(length) } else { length };
    write(&means.data.part(start..end), start as u64).during("write", &[])?;
    if end == length {
        return Ok(Progress::Done(answer));
    }
    let cut = means.system.cuts().add(&open, (end, length), true);
    then_after(cut, move |means| write_from(means, (open, position), end, answer))
}

pub(super) fn write(args: &mut Arguments) -> Result<Job> {
    let (fd, source, position): (_, Buffers, _) = (args.take()?, args.take()?, args.unsigned()?);
    let count = Answer::Number(source.len() as f64);
    if let 1 | 2 = fd {
        return Ok(print(args, fd, source, count));
    }
    plan_write(args, source.len(), || uses_of_transfer(fd, position, Intent::Write));
    let is_small = source.len() as u64 <= MAX_SMALL_READ;
    let usual = if is_small { JobKind::SmallWrite } else { JobKind::Change };
    Ok(Job::writing("fs.write", job_kind_on(args, fd, usual), source, move |means| {
        write_from(means, (means.system.file(fd).during("write", &[])?, position), 0, count)
    }))
}

/// What cannot change is printed at once, unless a search is to try it later too.
fn print(args: &mut Arguments, fd: i32, source: Buffers, count: Answer) -> Job {
    let engine = args.node.engine.clone();
    let print = move |data: io::Result<Snapshot>| {
        let print = |bytes: &[u8], _| engine.try_write(stream_of(fd), bytes);
        data.and_then(|data| data.write_with(print)).during("write", &[]).map(|()| count)
    };
    args.plan(|| Step::new("prints", [Use::Output]));
    if source.are_mutable() && !args.is_sync || args.node.cx.chooser().is_some() {
        return Job::printing("fs.write", JobKind::LargeRead, source, print);
    }
    let outcome = print(source.snapshot(args.ctx));
    Job::new("fs.write", JobKind::SmallRead, |_, _| outcome)
}

pub(super) fn truncate(args: &mut Arguments) -> Result<Job> {
    let (fd, length) = (args.take()?, args.unsigned()?.unwrap_or(0));
    args.plan(|| Step::only([Use::Descriptor(fd, Intent::Write)]));
    Ok(Job::new("fs.ftruncate", JobKind::Change, move |system, _| {
        system
            .file(fd)
            .and_then(|open| open.file.truncate(length))
            .during("ftruncate", &[])
            .map(Answer::from)
    }))
}

pub(super) fn sync(args: &mut Arguments) -> Result<Job> {
    let fd = args.take()?;
    args.plan(|| Step::only([Use::Descriptor(fd, Intent::Find)]));
    Ok(Job::new("fs.fsync", JobKind::Change, move |system, _| {
        system.file(fd).and_then(|open| open.file.sync()).during("fsync", &[]).map(Answer::from)
    }))
}
