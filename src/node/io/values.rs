//! Bytes and results on their way between Rust and a script.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use rquickjs::convert::List;
use rquickjs::function::Constructor;
use rquickjs::{ArrayBuffer, Ctx, FromJs, IntoJs, Object, Result, TypedArray, Value};

use super::failure::SystemFailure;
use super::files::Stat;
use crate::node::Node;
use crate::platform::files::name_from_bytes;
use crate::script::{self, Held, Text, Work};

/// Lends the bytes of a `Uint8Array`, or a string's in UTF-8.
pub(super) fn with_data<R>(
    data: &Value<'_>,
    read: impl FnOnce(&[u8]) -> R + Send + Sync,
) -> Result<R> {
    if data.is_string() {
        return Ok(read(Text::from_js(data.ctx(), data.clone())?.0.as_bytes()));
    }
    Ok(script::with_bytes(&TypedArray::from_value(data.clone())?, read))
}

/// A copy of what [`with_data`] lends.
pub(super) struct Data(pub Vec<u8>);

impl<'js> FromJs<'js> for Data {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        if value.is_string() {
            return Ok(Self(Text::from_js(ctx, value)?.0.into_bytes()));
        }
        with_data(&value, |bytes| Self(bytes.to_vec()))
    }
}

impl From<Data> for PathBuf {
    fn from(data: Data) -> Self {
        name_from_bytes(data.0).into()
    }
}

/// UTF-8, with U+FFFD for whatever is not.
pub(super) fn text<'js>(ctx: &Ctx<'js>, bytes: &[u8]) -> Result<Value<'js>> {
    Work::Copy.charge(ctx, bytes.len());
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0.as_ref().into_js(ctx)
}

/// What a job gives its caller.
pub(super) enum Answer {
    Nothing,
    /// Nothing, after copying this many bytes.
    Copied(usize),
    Flag(bool),
    Numbers(Vec<f64>),
    Number(f64),
    Buffer(Vec<u8>),
    Text(Vec<u8>),
    Entries(Vec<(OsString, u32)>),
    Addresses(io::Result<Vec<String>>),
}

impl Answer {
    /// Charges for the work that went into it, as a `Sync` call's.
    pub fn charge(&self, ctx: &Ctx<'_>) {
        match self {
            Self::Buffer(bytes) | Self::Text(bytes) => Work::Transfer.charge(ctx, bytes.len()),
            Self::Copied(count) => Work::Transfer.charge(ctx, *count),
            Self::Entries(entries) => Work::FolderEntry.charge(ctx, entries.len()),
            _ => {}
        }
    }

    pub fn into_value<'js>(self, node: &Node, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        match self {
            Self::Nothing | Self::Copied(_) => ().into_js(ctx),
            Self::Flag(flag) => flag.into_js(ctx),
            Self::Number(number) => number.into_js(ctx),
            Self::Numbers(numbers) => numbers.into_js(ctx),
            Self::Buffer(bytes) => node.buffer(ctx, &bytes),
            Self::Text(bytes) => text(ctx, &bytes),
            Self::Entries(entries) => {
                let (names, kinds): (Vec<_>, Vec<_>) = entries
                    .into_iter()
                    .map(|(name, kind)| (name.to_string_lossy().into_owned(), kind))
                    .unzip();
                List((names, kinds)).into_js(ctx)
            }
            Self::Addresses(Ok(addresses)) => addresses.into_js(ctx),
            Self::Addresses(Err(error)) => SystemFailure(error).into_js(ctx),
        }
    }
}

impl From<()> for Answer {
    fn from((): ()) -> Self {
        Self::Nothing
    }
}

impl From<PathBuf> for Answer {
    fn from(path: PathBuf) -> Self {
        Self::Text(path.into_os_string().into_encoded_bytes())
    }
}

impl From<Stat> for Answer {
    fn from(stat: Stat) -> Self {
        let Stat { dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks, .. } = stat;
        let fields =
            [dev, mode.into(), nlink, uid.into(), gid.into(), rdev, blksize, ino, size, blocks];
        let times = [stat.accessed, stat.modified, stat.changed, stat.born];
        let times =
            times.into_iter().flat_map(|time| [time.seconds as f64, time.nanoseconds as f64]);
        Self::Numbers(fields.into_iter().map(|field| field as f64).chain(times).collect())
    }
}

impl Node {
    /// A `Buffer` with a copy of `bytes`.
    pub(super) fn buffer<'js>(&self, ctx: &Ctx<'js>, bytes: &[u8]) -> Result<Value<'js>> {
        let class = match self.io.buffer_class.get() {
            Some(class) => class,
            None => {
                let module: Object = script::require(ctx, "node/js/lib/buffer/class.js")?;
                let class: Held = module.get("FastBuffer")?;
                self.io.buffer_class.get_or_init(|| class)
            }
        };
        class.get::<Constructor>(ctx)?.construct((ArrayBuffer::new_copy(ctx.clone(), bytes)?,))
    }
}
