//! `fs.constants`.

use rquickjs::{Ctx, Object, Result};

use crate::platform::flags::{MODE_BITS, REQUESTS};

const LIBUV: &[(&str, i32)] = &[
    ("COPYFILE_EXCL", 1),
    ("COPYFILE_FICLONE", 2),
    ("COPYFILE_FICLONE_FORCE", 4),
    ("UV_DIRENT_UNKNOWN", 0),
    ("UV_DIRENT_FILE", 1),
    ("UV_DIRENT_DIR", 2),
    ("UV_DIRENT_LINK", 3),
    ("UV_DIRENT_FIFO", 4),
    ("UV_DIRENT_SOCKET", 5),
    ("UV_DIRENT_CHAR", 6),
    ("UV_DIRENT_BLOCK", 7),
];

pub(super) fn all<'js>(ctx: &Ctx<'js>) -> Result<Object<'js>> {
    let constants = Object::new(ctx.clone())?;
    constants.set_prototype(None)?;
    let mode_bits = MODE_BITS.iter().map(|&(name, bits)| (name, bits.cast_signed()));
    let mut all = REQUESTS.iter().copied().chain(mode_bits).chain(LIBUV.iter().copied());
    all.try_for_each(|(name, value)| constants.set(name, value))?;
    Ok(constants)
}
