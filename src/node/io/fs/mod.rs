//! `native:fs`: the system calls behind `fs`. Each makes a [`Job`], which runs at once or in the pool.

mod constants;
mod contents;
mod names;
mod quick;

use std::path::{Path, PathBuf};

use rquickjs::function::Rest;
use rquickjs::{Ctx, FromJs, Result, Value};

use super::job::{Job, JobKind};
use super::values::{Answer, Data};
use crate::node::Node;
use crate::script::Exports;
use crate::trace::shortened;

type MakeJob = fn(&mut Arguments<'_, '_>) -> Result<Job>;

const CALLS: &[(&str, MakeJob)] = &[
    ("open", contents::open),
    ("close", contents::close),
    ("read", contents::read),
    ("write", contents::write),
    ("readFile", contents::read_file),
    ("writeFile", contents::write_file),
    ("truncate", contents::truncate),
    ("sync", contents::sync),
    ("copyFile", contents::copy_file),
    ("stat", names::stat),
    ("exists", names::exists),
    ("access", names::access),
    ("chmod", names::chmod),
    ("chown", names::chown),
    ("utimes", names::utimes),
    ("readdir", names::readdir),
    ("mkdir", names::mkdir),
    ("mkdtemp", names::mkdtemp),
    ("rmdir", names::rmdir),
    ("unlink", names::unlink),
    ("rename", names::rename),
    ("link", names::link),
    ("symlink", names::symlink),
    ("readlink", names::readlink),
    ("realpath", names::realpath),
    ("fill", contents::fill),
    ("trip", |_| Ok(Job::new("pool job", JobKind::SmallRead, |_, _| Ok(Answer::Nothing)))),
];

pub(crate) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    let node = Node::of(exports.ctx());
    for &(name, make_job) in CALLS {
        let node = node.clone();
        exports.function(
            name,
            move |ctx: Ctx<'js>, done: Value<'js>, values: Rest<Value<'js>>| {
                let is_sync = !done.is_function();
                let mut args = Arguments {
                    ctx: &ctx,
                    node: &node,
                    is_sync,
                    values: values.0.into_iter(),
                    paths: Vec::new(),
                    replaces: false,
                };
                let job = make_job(&mut args)?.holding(node.claim(&args.paths, args.replaces));
                if let (Some(chooser), [path, ..], false) =
                    (node.cx.chooser(), &args.paths[..], is_sync)
                {
                    chooser.name_next_operation(|| {
                        format!("{} of {}", job.label, shortened(path).display())
                    });
                }
                node.perform(&ctx, job, "FSReqCallback", done)
            },
        )?;
    }
    let reader = quick::QuickReader::new(node);
    exports.function("quickRead", move |ctx: Ctx<'js>, done, path, encoding| {
        reader.read(&ctx, done, path, encoding)
    })?;
    exports.value("constants", constants::all(exports.ctx())?)
}

/// A call's arguments, which the JavaScript side has checked.
struct Arguments<'a, 'js> {
    ctx: &'a Ctx<'js>,
    node: &'a Node,
    is_sync: bool,
    values: std::vec::IntoIter<Value<'js>>,
    /// In an explored run, the paths taken so far.
    paths: Vec<PathBuf>,
    /// The call empties its file and then fills it.
    replaces: bool,
}

impl<'js> Arguments<'_, 'js> {
    fn take<T: FromJs<'js>>(&mut self) -> Result<T> {
        T::from_js(
            self.ctx,
            self.values.next().unwrap_or_else(|| Value::new_undefined(self.ctx.clone())),
        )
    }

    fn path(&mut self) -> Result<PathBuf> {
        let path = PathBuf::from(self.take::<Data>()?);
        self.paths.extend(self.node.cx.chooser().map(|_| path.clone()));
        Ok(path)
    }

    /// A count or a position. A negative one is none.
    fn unsigned(&mut self) -> Result<Option<u64>> {
        self.take::<f64>().map(|number| (number >= 0.0).then_some(number as u64))
    }

    fn target(&mut self) -> Result<Target> {
        match self.values.as_slice().first() {
            Some(value) if value.is_number() => self.take().map(Target::Open),
            _ => self.path().map(Target::Named),
        }
    }
}

/// The file that a call is about.
enum Target {
    Named(PathBuf),
    Open(i32),
}

impl Target {
    /// What an error names.
    fn paths(&self) -> Vec<&Path> {
        match self {
            Self::Named(path) => vec![path],
            Self::Open(_) => Vec::new(),
        }
    }
}
