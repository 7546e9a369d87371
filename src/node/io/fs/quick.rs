//! The short way for the commonest call: reading a whole file by its name, as bytes or as UTF-8. It takes the script's
//! own arguments, so that no JavaScript has to run first.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use rquickjs::{Ctx, Result, Value};

use super::super::failure::During;
use super::super::files::Open;
use super::super::job::JobKind;
use super::super::values::text;
use super::contents::MAX_SMALL_READ;
use super::whole_files::read_file_job;
use super::{Arguments, Target};
use crate::node::Node;
use crate::platform::flags;
use crate::script::Work;

pub(super) struct QuickReader {
    node: Rc<Node>,
    scratch: RefCell<Vec<u8>>,
}

impl QuickReader {
    pub fn new(node: Rc<Node>) -> Self {
        Self { node, scratch: RefCell::default() }
    }

    /// Gives the contents, or with `done` starts the job and gives `true`. Gives nothing if the call needs the general
    /// code, which also reports a file that cannot be opened.
    pub fn read<'js>(
        &self,
        ctx: &Ctx<'js>,
        done: Value<'js>,
        path: Value<'js>,
        encoding: Value<'js>,
    ) -> Result<Option<Value<'js>>> {
        let as_text = !encoding.is_undefined();
        let [path, encoding] = [path, encoding].map(|value| value.into_string()?.to_cstring().ok());
        let is_plain =
            !as_text || encoding.is_some_and(|name| matches!(name.as_bytes(), b"utf8" | b"utf-8"));
        let path = path.as_ref().and_then(|path| str::from_utf8(path.as_bytes()).ok());
        let Some(path) =
            path.filter(|path| is_plain && !path.contains('\0') && *path != "/dev/stdin")
        else {
            return Ok(None);
        };
        let is_sync = !done.is_function();
        if is_sync && self.node.cx.chooser().is_none() {
            return self.read_now(ctx, Path::new(path), as_text);
        }
        let mut args = Arguments::new(ctx, &self.node, is_sync, Vec::new());
        let target = Target::Named(args.noting(path.into()));
        let job = read_file_job(&mut args, target, flags::O_RDONLY, as_text);
        let contents = args.perform(job, done)?;
        Ok(Some(if is_sync { contents } else { Value::new_bool(ctx.clone(), true) }))
    }

    fn read_now<'js>(
        &self,
        ctx: &Ctx<'js>,
        path: &Path,
        as_text: bool,
    ) -> Result<Option<Value<'js>>> {
        let node = &self.node;
        let convert = |bytes: &[u8]| {
            Work::Transfer.charge(ctx, bytes.len());
            if as_text { text(ctx, bytes) } else { node.buffer(ctx, bytes) }.map(Some)
        };
        node.begin_call(JobKind::SmallRead);
        let Ok(file) = node.system.files().open(path, flags::O_RDONLY, 0) else { return Ok(None) };
        // Making a Buffer can run a script's code, which may read a file too.
        let mut scratch = self.scratch.take();
        scratch.resize(MAX_SMALL_READ as usize, 0);
        let mut filled = 0;
        let result = loop {
            match file.read(&mut scratch[filled..], None) {
                // A pipe with no writer yet also reads as empty.
                Ok(0) if filled > 0 => break convert(&scratch[..filled]),
                Ok(count) if count > 0 && filled + count < scratch.len() => filled += count,
                other => {
                    let start = &scratch[..filled + other.unwrap_or(0)];
                    break match Open::new(file)
                        .read_to_end(&|| node.must_stop())
                        .during("read", &[])
                    {
                        Ok(rest) => convert(&[start, &rest].concat()),
                        Err(failure) => Err(ctx.throw(failure.into_error(ctx)?)),
                    };
                }
            }
        };
        self.scratch.replace(scratch);
        result
    }
}
