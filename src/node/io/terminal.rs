//! `native:terminal`: writes to the standard streams, whether they are terminals, and what can be asked of one.

use std::io::IsTerminal;

use rquickjs::convert::List;
use rquickjs::{Ctx, Result};

use super::failure::SystemFailure;
use super::printing::stream_of;
use super::values::Data;
use crate::node::Node;
use crate::platform::descriptors::with_standard_stream;
use crate::platform::files::{RawMode, terminal_size};
use crate::script::Exports;

pub(crate) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.function("write", |ctx: Ctx<'_>, fd: i32, Data(bytes)| {
        Node::of(&ctx).write_standard(stream_of(fd), &bytes).err().map(SystemFailure)
    })?;
    exports.function("isTerminal", |ctx: Ctx<'_>, fd: i32| {
        let node = Node::of(&ctx);
        let is_the_users =
            if fd == 0 { node.system.is_real() } else { node.engine.output().is_standard() };
        is_the_users && with_standard_stream(fd, |stream| stream.is_terminal())
    })?;
    exports.function("size", |fd: i32| {
        List(with_standard_stream(fd, terminal_size).unwrap_or_default())
    })?;
    exports.function("setRawMode", |ctx: Ctx<'_>, is_raw: bool| {
        let node = Node::of(&ctx);
        node.io.raw_mode.take();
        let entered = is_raw.then(|| with_standard_stream(0, RawMode::enter)).transpose();
        entered.map(|mode| node.io.raw_mode.replace(mode)).err().map(SystemFailure)
    })
}
