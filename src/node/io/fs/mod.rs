//! `native:fs`: the system calls behind `fs`. Each makes a [`Job`], which runs at once or in the pool.

mod constants;
mod contents;
mod names;
mod quick;
mod whole_files;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rquickjs::function::Rest;
use rquickjs::{Ctx, FromJs, Result, Value};

use super::conflicts::{Intent, Step, Use};
use super::files::Follow;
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
    ("readFile", whole_files::read_file),
    ("writeFile", whole_files::write_file),
    ("truncate", contents::truncate),
    ("sync", contents::sync),
    ("copyFile", whole_files::copy_file),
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
                let mut args = Arguments::new(&ctx, &node, !done.is_function(), values.0);
                let job = make_job(&mut args)?;
                args.perform(job, done)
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
    node: &'a Rc<Node>,
    is_sync: bool,
    values: std::vec::IntoIter<Value<'js>>,
    /// In an explored run: the paths taken so far, and the job's steps.
    paths: Vec<PathBuf>,
    steps: Vec<Step>,
}

impl<'a, 'js> Arguments<'a, 'js> {
    fn new(ctx: &'a Ctx<'js>, node: &'a Rc<Node>, is_sync: bool, values: Vec<Value<'js>>) -> Self {
        Self {
            ctx,
            node,
            is_sync,
            values: values.into_iter(),
            paths: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// Says what the job's next step uses, for a search.
    fn plan(&mut self, step: impl FnOnce() -> Step) {
        self.steps.extend(self.node.cx.chooser().map(|_| step()));
    }

    fn perform(self, job: Job, done: Value<'js>) -> Result<Value<'js>> {
        if let (Some(chooser), [path, ..], false) =
            (self.node.cx.chooser(), &self.paths[..], self.is_sync)
        {
            chooser
                .name_next_operation(|| format!("{} of {}", job.label, shortened(path).display()));
        }
        self.node.perform(self.ctx, Job { steps: self.steps, ..job }, "FSReqCallback", done)
    }

    fn take<T: FromJs<'js>>(&mut self) -> Result<T> {
        T::from_js(
            self.ctx,
            self.values.next().unwrap_or_else(|| Value::new_undefined(self.ctx.clone())),
        )
    }

    fn path(&mut self) -> Result<PathBuf> {
        self.take::<Data>().map(|path| self.noting(path.into()))
    }

    fn noting(&mut self, path: PathBuf) -> PathBuf {
        self.paths.extend(self.node.cx.chooser().map(|_| path.clone()));
        path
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
    fn used(&self, follow: Follow, intent: Intent) -> Use {
        match self {
            Self::Named(path) => Use::Path(path.clone(), follow, intent),
            Self::Open(fd) => Use::Descriptor(*fd, intent),
        }
    }

    /// What an error names.
    fn paths(&self) -> Vec<&Path> {
        match self {
            Self::Named(path) => vec![path],
            Self::Open(_) => Vec::new(),
        }
    }
}
