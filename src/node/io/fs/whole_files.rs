//! The calls that open a file, read or write all of it, and close it. Each takes the steps that Node's does.

use std::path::PathBuf;
use std::sync::Arc;

use rquickjs::Result;

use super::super::System;
use super::super::buffers::Buffers;
use super::super::conflicts::{Intent, Step, Use};
use super::super::failure::During;
use super::super::files::{self, Copying, MOST_READ_WHOLE, Open, first_piece};
use super::super::job::{Job, JobKind, Means, Progress, Stepped, then, then_after};
use super::super::values::Answer;
use super::contents::{
    job_kind_of_opening, open_patiently, opening, plan_write, uses_of_transfer, write_from,
};
use super::{Arguments, Target};
use crate::node::Version;
use crate::platform::{errno, flags};

/// The most that Node reads of a file in one job.
const MOST_IN_ONE_JOB: u64 = 512 << 10;
/// What Node asks for in one `read` of a file whose size it does not know.
const READ_OF_UNKNOWN_SIZE: usize = 8 << 10;
const COPIED_AT_ONCE: usize = 128 << 10;
/// The kernel copies a file in writes of this size, between which other writers can get in.
const KERNEL_COPY: usize = 64 << 10;

/// A `readFile` whose file is open.
struct Reading {
    open: Arc<Open>,
    /// The job has opened the file for a callback, so errors name it, and a large one is left to later jobs.
    path: Option<PathBuf>,
    answer: fn(Vec<u8>) -> Answer,
    bytes: Vec<u8>,
}

impl Reading {
    /// The step that finds out how much there is to read.
    fn measure(self, means: &Means) -> Stepped {
        let stat = self.open.file.stat().during("fstat", &[])?;
        let size = if stat.is_file() { stat.size } else { 0 };
        if self.path.is_some() && !stat.is_dir() && (!stat.is_file() || size > MOST_IN_ONE_JOB) {
            return self.leave_open(means.system, size);
        }
        if means.is_watched && size <= MOST_READ_WHOLE {
            return then(move |means| self.read(means, (size > 0).then_some(size as usize)));
        }
        let bytes = self.open.read_rest(&stat, means.gives_up);
        Ok(Progress::Done((self.answer)(bytes.during("read", self.path.as_deref().as_slice())?)))
    }

    /// One `read`. They go on to the file's end, or to the `size` that it had.
    fn read(mut self, means: &Means, size: Option<usize>) -> Stepped {
        let start = self.bytes.len();
        self.bytes.resize(size.unwrap_or(start + READ_OF_UNKNOWN_SIZE), 0);
        let count = self.open.read(&mut self.bytes[start..], None, means.gives_up);
        self.bytes.truncate(start + count.during("read", self.path.as_deref().as_slice())?);
        if self.bytes.len() == start || Some(self.bytes.len()) == size {
            return Ok(Progress::Done((self.answer)(self.bytes)));
        }
        then(move |means| self.read(means, size))
    }

    /// Leaves a file that is large, or that may make its reader wait, to later jobs.
    fn leave_open(self, system: &System, size: u64) -> Stepped {
        let kept = match Arc::into_inner(self.open) {
            Some(open) if size <= MOST_READ_WHOLE => system.descriptors().insert(open),
            _ => files::fail(errno::EFBIG),
        };
        let fd = kept.during("open", self.path.as_deref().as_slice())?;
        Ok(Progress::Done(Answer::Numbers(vec![fd.into(), size as f64])))
    }
}

pub(super) fn read_file(args: &mut Arguments) -> Result<Job> {
    let (target, flags, as_text) = (args.target()?, args.take()?, args.take()?);
    Ok(read_file_job(args, target, flags, as_text))
}

pub(super) fn read_file_job(
    args: &mut Arguments,
    target: Target,
    flags: i32,
    as_text: bool,
) -> Job {
    let (is_sync, answer) = (args.is_sync, if as_text { Answer::Text } else { Answer::Buffer });
    let skips_measuring = is_sync && as_text && args.node.version == Version::Node26;
    let begin = move |open, path, means: &Means| {
        let reading = Reading { open, path, answer, bytes: Vec::new() };
        if skips_measuring && means.is_watched {
            reading.read(means, None)
        } else {
            reading.measure(means)
        }
    };
    let (label, kind) = ("fs.readFile", job_kind_of_opening(flags));
    match target {
        Target::Open(fd) => {
            args.plan(|| Step::new("reads", uses_of_transfer(fd, None, Intent::Read)));
            Job::in_steps(label, kind, move |means| {
                begin(means.system.file(fd).during("read", &[])?, None, means)
            })
        }
        Target::Named(path) => {
            args.plan(|| opening(&path, flags, 0o666));
            for words in ["finds the file's size", "reads"] {
                args.plan(|| Step::new(words, [Use::Opened(path.clone(), Intent::Read)]));
            }
            Job::in_steps(label, kind, move |means| {
                let open = open_patiently(means.system, &path, flags, 0o666, means.gives_up);
                let open = Arc::new(open.during("open", &[&path])?);
                then(move |means| begin(open, (!is_sync).then_some(path), means))
            })
        }
    }
}

pub(super) fn write_file(args: &mut Arguments) -> Result<Job> {
    let (path, source): (_, Buffers) = (args.path()?, args.take()?);
    let (flags, mode) = (args.take()?, args.take()?);
    args.plan(|| opening(&path, flags, mode));
    plan_write(args, source.len(), || vec![Use::Opened(path.clone(), Intent::Write)]);
    let label = if flags & flags::O_APPEND == 0 { "fs.writeFile" } else { "fs.appendFile" };
    Ok(Job::writing(label, JobKind::Change, source, move |means| {
        let open = open_patiently(means.system, &path, flags, mode, means.gives_up);
        let open = Arc::new(open.during("open", &[&path])?);
        then(|means| write_from(means, (open, None), 0, Answer::Nothing))
    }))
}

pub(super) fn copy_file(args: &mut Arguments) -> Result<Job> {
    let (from, to, is_exclusive): (_, _, bool) = (args.path()?, args.path()?, args.take()?);
    let exclusive = if is_exclusive { flags::O_EXCL } else { 0 };
    let flags = flags::O_WRONLY | flags::O_CREAT | flags::O_TRUNC | exclusive;
    args.plan(|| opening(&from, flags::O_RDONLY, 0).and(Use::Opened(from.clone(), Intent::Stat)));
    args.plan(|| opening(&to, flags, 0).and(Use::Opened(to.clone(), Intent::Set)));
    args.plan(|| {
        Step::new(
            "copies",
            [Use::Opened(from.clone(), Intent::Read), Use::Opened(to.clone(), Intent::Write)],
        )
    });
    Ok(Job::in_steps("fs.copyFile", JobKind::Change, move |means| {
        let source = Copying::open_source(&**means.system.files(), &from);
        let source = source.during("copyfile", &[&from, &to])?;
        then(move |means| {
            let copying = Copying::begin(&**means.system.files(), source, &to, flags);
            let copying = copying.during("copyfile", &[&from, &to])?;
            let size = copying.left.filter(|_| means.is_watched);
            let most = size.map_or(COPIED_AT_ONCE, |size| first_copied(size as usize));
            then(move |means| copy_on(means, copying, most, [from, to]))
        })
    }))
}

/// Where a search cuts a copy: between two of the kernel's writes, or else within its only one.
fn first_copied(size: usize) -> usize {
    let piece = first_piece(size);
    if size > KERNEL_COPY { piece.next_multiple_of(KERNEL_COPY) } else { piece }
}

fn copy_on(means: &Means, mut copying: Copying, most: usize, paths: [PathBuf; 2]) -> Stepped {
    if copying.copy(most, means.gives_up).during("copyfile", &[&paths[0], &paths[1]])? {
        return Ok(Progress::Done(Answer::Copied(copying.copied)));
    }
    let cut = copying.left.filter(|_| means.is_watched).and_then(|left| {
        let size = copying.copied + left as usize;
        means.system.cuts().add(&copying.target, (copying.copied, size), size <= KERNEL_COPY)
    });
    then_after(cut, move |means| copy_on(means, copying, most, paths))
}
