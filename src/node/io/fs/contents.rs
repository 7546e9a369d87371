//! The calls that read and write a file's bytes.

use std::io;
use std::path::Path;
use std::thread;
use std::time::Duration;

use rquickjs::{Result, Value};

use super::super::System;
use super::super::buffers::{Buffers, Snapshot};
use super::super::failure::During;
use super::super::files::{self, GivesUp, Open};
use super::super::job::{Job, JobKind, Outcome};
use super::super::printing::stream_of;
use super::super::values::{Answer, Data};
use super::{Arguments, Target};
use crate::platform::{errno, flags};

/// The most that Node reads of a file in one job.
const MOST_IN_ONE_JOB: u64 = 512 << 10;
/// The most that one `read` of a regular file is taken to find in the kernel's memory.
pub(super) const MAX_SMALL_READ: u64 = 64 << 10;

/// Opening a named pipe for writing waits for a reader.
fn open_patiently(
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

fn job_kind_of_opening(flags: i32) -> JobKind {
    if flags == flags::O_RDONLY { JobKind::SmallRead } else { JobKind::Change }
}

pub(super) fn open(args: &mut Arguments) -> Result<Job> {
    let (path, flags, mode) = (args.path()?, args.take()?, args.take()?);
    Ok(Job::new("fs.open", job_kind_of_opening(flags), move |system, gives_up| {
        let fd = open_patiently(system, &path, flags, mode, gives_up)
            .and_then(|open| system.descriptors().insert(open));
        Ok(Answer::Number(fd.during("open", &[&path])?.into()))
    }))
}

pub(super) fn close(args: &mut Arguments) -> Result<Job> {
    let fd = args.take()?;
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

fn write_all(
    open: &Open,
    data: &Snapshot,
    position: Option<u64>,
    gives_up: GivesUp,
) -> io::Result<()> {
    data.write_with(|bytes, before| open.write_all(bytes, position.map(|at| at + before), gives_up))
}

pub(super) fn write(args: &mut Arguments) -> Result<Job> {
    let (fd, source, position): (_, Buffers, _) = (args.take()?, args.take()?, args.unsigned()?);
    let count = Answer::Number(source.len() as f64);
    if let 1 | 2 = fd {
        let engine = args.node.engine.clone();
        let print = move |data: io::Result<Snapshot>| {
            let print = |bytes: &[u8], _| engine.try_write(stream_of(fd), bytes);
            data.and_then(|data| data.write_with(print)).during("write", &[]).map(|()| count)
        };
        if source.are_mutable() && !args.is_sync {
            return Ok(Job::writing_on_the_loop("fs.write", source, print));
        }
        let outcome = print(source.snapshot(args.ctx));
        return Ok(Job::new("fs.write", JobKind::SmallRead, |_, _| outcome));
    }
    let kind = job_kind_on(args, fd, JobKind::Change);
    Ok(Job::writing("fs.write", kind, source, move |system, gives_up, data| {
        system
            .file(fd)
            .and_then(|open| write_all(&open, &data, position, gives_up))
            .during("write", &[])
            .map(|()| count)
    }))
}

pub(super) fn read_file(args: &mut Arguments) -> Result<Job> {
    Ok(read_file_job(args.target()?, args.take()?, args.take()?, args.is_sync))
}

pub(super) fn read_file_job(target: Target, flags: i32, as_text: bool, is_sync: bool) -> Job {
    let answer = if as_text { Answer::Text } else { Answer::Buffer };
    Job::new("fs.readFile", job_kind_of_opening(flags), move |system, gives_up| {
        let path = match target {
            Target::Named(path) => path,
            Target::Open(fd) => {
                return system
                    .file(fd)
                    .and_then(|open| open.read_to_end(gives_up))
                    .during("read", &[])
                    .map(answer);
            }
        };
        let open =
            open_patiently(system, &path, flags, 0o666, gives_up).during("open", &[&path])?;
        let stat = open.file.stat().during("fstat", &[])?;
        let is_small = stat.is_dir() || stat.is_file() && stat.size <= MOST_IN_ONE_JOB;
        if !is_sync && !is_small {
            return leave_open(system, open, if stat.is_file() { stat.size } else { 0 }, &path);
        }
        let named: &[&Path] = if is_sync { &[] } else { &[&path] };
        open.read_rest(&stat, gives_up).during("read", named).map(answer)
    })
}

/// Leaves a file that is large, or that may make its reader wait, to later jobs.
fn leave_open(system: &System, open: Open, size: u64, path: &Path) -> Outcome {
    let kept = if size > files::MOST_READ_WHOLE {
        files::fail(errno::EFBIG)
    } else {
        system.descriptors().insert(open)
    };
    Ok(Answer::Numbers(vec![kept.during("open", &[path])?.into(), size as f64]))
}

pub(super) fn write_file(args: &mut Arguments) -> Result<Job> {
    let (path, source) = (args.path()?, args.take()?);
    let (flags, mode): (i32, _) = (args.take()?, args.take()?);
    args.replaces = flags & flags::O_TRUNC != 0;
    Ok(Job::writing("fs.writeFile", JobKind::Change, source, move |system, gives_up, data| {
        let open = open_patiently(system, &path, flags, mode, gives_up).during("open", &[&path])?;
        write_all(&open, &data, None, gives_up).during("write", &[]).map(Answer::from)
    }))
}

pub(super) fn truncate(args: &mut Arguments) -> Result<Job> {
    let (fd, length) = (args.take()?, args.unsigned()?.unwrap_or(0));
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
    Ok(Job::new("fs.fsync", JobKind::Change, move |system, _| {
        system.file(fd).and_then(|open| open.file.sync()).during("fsync", &[]).map(Answer::from)
    }))
}

pub(super) fn copy_file(args: &mut Arguments) -> Result<Job> {
    let (from, to, is_exclusive) = (args.path()?, args.path()?, args.take()?);
    Ok(Job::new("fs.copyFile", JobKind::Change, move |system, gives_up| {
        let copied = files::copy_file(&**system.files(), &from, &to, is_exclusive, gives_up);
        copied.during("copyfile", &[&from, &to]).map(Answer::from)
    }))
}
