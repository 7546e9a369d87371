//! The calls on names, and on what is known about a file.

use std::io;
use std::path::{Path, PathBuf};

use rquickjs::Result;

use super::super::conflicts::{Intent, Step, Use};
use super::super::failure::During;
use super::super::files::{Attribute, FileSystem, Follow, Timestamp, make_temporary_directory};
use super::super::job::{Job, JobKind};
use super::super::values::Answer;
use super::{Arguments, Target};
use crate::platform::flags;

/// A job of one call, whose error names `path`. Its label is the name of the function in `fs`.
fn on_path<T: Into<Answer>>(
    label: &'static str,
    args: &mut Arguments,
    (path, follow, intent): (PathBuf, Follow, Intent),
    call: impl FnOnce(&dyn FileSystem, &Path) -> io::Result<T> + Send + 'static,
) -> Result<Job> {
    args.plan(|| Step::only([Use::Path(path.clone(), follow, intent)]));
    let kind = match intent {
        Intent::Name => JobKind::Change,
        Intent::Read => JobKind::LargeRead,
        _ => JobKind::SmallRead,
    };
    Ok(Job::new(label, kind, move |system, _| {
        call(&**system.files(), &path).during(syscall(label), &[&path]).map(Into::into)
    }))
}

/// A job of one call that changes something, and takes two paths.
fn on_paths(
    label: &'static str,
    args: &mut Arguments,
    call: fn(&dyn FileSystem, &Path, &Path) -> io::Result<()>,
    uses: fn(&Path, &Path) -> Vec<Use>,
) -> Result<Job> {
    let (first, second) = (args.path()?, args.path()?);
    args.plan(|| Step::only(uses(&first, &second)));
    Ok(Job::new(label, JobKind::Change, move |system, _| {
        call(&**system.files(), &first, &second)
            .during(syscall(label), &[&first, &second])
            .map(Answer::from)
    }))
}

/// What Node's errors call the function with this label.
fn syscall(label: &'static str) -> &'static str {
    match label.trim_start_matches("fs.") {
        "readdir" => "scandir",
        name if name.ends_with("utimes") => name.trim_end_matches('s'),
        name => name,
    }
}

/// Takes the file that a call is about, and picks its label: for a path, for a link itself, or for an open file.
fn subject(
    args: &mut Arguments,
    labels: [&'static str; 3],
) -> Result<(Target, Follow, &'static str)> {
    Ok(match (args.target()?, args.take()?) {
        (target @ Target::Open(_), _) => (target, Follow::Yes, labels[2]),
        (target, true) => (target, Follow::Yes, labels[0]),
        (target, false) => (target, Follow::No, labels[1]),
    })
}

pub(super) fn stat(args: &mut Arguments) -> Result<Job> {
    let (target, follow, label) = subject(args, ["fs.stat", "fs.lstat", "fs.fstat"])?;
    args.plan(|| Step::only([target.used(follow, Intent::Stat)]));
    Ok(Job::new(label, JobKind::SmallRead, move |system, _| {
        let stat = match (&target, follow) {
            (Target::Open(fd), _) => system.file(*fd).and_then(|open| open.file.stat()),
            (Target::Named(path), Follow::Yes) => system.files().stat(path),
            (Target::Named(path), Follow::No) => system.files().lstat(path),
        };
        stat.during(syscall(label), &target.paths()).map(Answer::from)
    }))
}

fn set(
    args: &mut Arguments,
    labels: [&'static str; 3],
    take_attribute: fn(&mut Arguments) -> Result<Attribute>,
) -> Result<Job> {
    let ((target, follow, label), attribute) = (subject(args, labels)?, take_attribute(args)?);
    args.plan(|| Step::only([target.used(follow, Intent::Set)]));
    Ok(Job::new(label, JobKind::Change, move |system, _| {
        let result = match &target {
            Target::Open(fd) => system.file(*fd).and_then(|open| open.file.set(attribute)),
            Target::Named(path) => system.files().set(path, attribute, follow),
        };
        result.during(syscall(label), &target.paths()).map(Answer::from)
    }))
}

pub(super) fn chmod(args: &mut Arguments) -> Result<Job> {
    set(args, ["fs.chmod", "fs.lchmod", "fs.fchmod"], |args| args.take().map(Attribute::Mode))
}

pub(super) fn chown(args: &mut Arguments) -> Result<Job> {
    set(args, ["fs.chown", "fs.lchown", "fs.fchown"], |args| {
        Ok(Attribute::Owner(
            args.unsigned()?.map(|id| id as u32),
            args.unsigned()?.map(|id| id as u32),
        ))
    })
}

pub(super) fn utimes(args: &mut Arguments) -> Result<Job> {
    set(args, ["fs.utimes", "fs.lutimes", "fs.futimes"], |args| {
        Ok(Attribute::Times(
            Timestamp::from_seconds(args.take()?),
            Timestamp::from_seconds(args.take()?),
        ))
    })
}

pub(super) fn exists(args: &mut Arguments) -> Result<Job> {
    let path = args.path()?;
    on_path("fs.exists", args, (path, Follow::Yes, Intent::Find), |files, path| {
        Ok(Answer::Flag(files.access(path, flags::F_OK).is_ok()))
    })
}

pub(super) fn access(args: &mut Arguments) -> Result<Job> {
    let (path, mode) = (args.path()?, args.take()?);
    on_path("fs.access", args, (path, Follow::Yes, Intent::Find), move |files, path| {
        files.access(path, mode)
    })
}

pub(super) fn readdir(args: &mut Arguments) -> Result<Job> {
    let path = args.path()?;
    on_path("fs.readdir", args, (path, Follow::Yes, Intent::Read), |files, path| {
        files.read_dir(path).map(Answer::Entries)
    })
}

pub(super) fn mkdir(args: &mut Arguments) -> Result<Job> {
    let (path, mode) = (args.path()?, args.take()?);
    on_path("fs.mkdir", args, (path, Follow::No, Intent::Name), move |files, path| {
        files.mkdir(path, mode)
    })
}

pub(super) fn mkdtemp(args: &mut Arguments) -> Result<Job> {
    // On the virtual clock the name is the same in every schedule, without using up the script's own random numbers.
    let count = &args.node.io.temporaries;
    let seed =
        if args.node.cx.is_virtual() { count.replace(count.get() + 1) } else { fastrand::u64(..) };
    let prefix = args.path()?;
    let mut template = prefix.clone().into_os_string();
    template.push("XXXXXX");
    on_path("fs.mkdtemp", args, (template.into(), Follow::No, Intent::Name), move |files, _| {
        make_temporary_directory(files, &prefix, seed)
    })
}

pub(super) fn rmdir(args: &mut Arguments) -> Result<Job> {
    let path = args.path()?;
    on_path("fs.rmdir", args, (path, Follow::No, Intent::Name), |files, path| files.rmdir(path))
}

pub(super) fn unlink(args: &mut Arguments) -> Result<Job> {
    let path = args.path()?;
    on_path("fs.unlink", args, (path, Follow::No, Intent::Name), |files, path| files.unlink(path))
}

pub(super) fn rename(args: &mut Arguments) -> Result<Job> {
    on_paths(
        "fs.rename",
        args,
        |files, from, to| files.rename(from, to),
        |from, to| {
            vec![
                Use::path(from, Intent::Alias),
                Use::path(from, Intent::Name),
                Use::path(to, Intent::Name),
            ]
        },
    )
}

pub(super) fn link(args: &mut Arguments) -> Result<Job> {
    on_paths(
        "fs.link",
        args,
        |files, existing, new| files.link(existing, new),
        |existing, new| vec![Use::path(existing, Intent::Alias), Use::path(new, Intent::Name)],
    )
}

pub(super) fn symlink(args: &mut Arguments) -> Result<Job> {
    on_paths(
        "fs.symlink",
        args,
        |files, target, new| files.symlink(target, new),
        |_, new| vec![Use::path(new, Intent::Symlink)],
    )
}

pub(super) fn readlink(args: &mut Arguments) -> Result<Job> {
    let path = args.path()?;
    on_path("fs.readlink", args, (path, Follow::No, Intent::Find), |files, path| {
        files.read_link(path)
    })
}

pub(super) fn realpath(args: &mut Arguments) -> Result<Job> {
    let path = args.path()?;
    on_path("fs.realpath", args, (path, Follow::Yes, Intent::Find), |files, path| {
        files.realpath(path)
    })
}
