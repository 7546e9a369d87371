//! `native:sources`: the files of modules, in the run's own view of the disk. `js/resolve` decides which to load.

mod export_names;

use rquickjs::convert::List;
use rquickjs::{Ctx, Exception, Result};

use self::export_names::Found;
use super::Node;
use super::io::{Intent, Use};
use crate::run::{Program, decode_text};
use crate::script::{Exports, Text};

pub(super) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.function("kindOf", kind_of)?;
    exports.function("realPath", real_path)?;
    exports.function("readText", read_text)?;
    exports.function("decodeDataUrl", decode_data_url)?;
    exports.function("scanExports", |Text(text): Text| {
        let Found { names, reexports } = export_names::scan(&text);
        List((names, reexports))
    })
}

fn kind_of(ctx: Ctx<'_>, Text(path): Text) -> Option<&'static str> {
    let node = Node::of(&ctx);
    node.before_using(|| Use::path(&path, Intent::Find));
    let stat = node.system.files().stat(path.as_ref()).ok()?;
    Some(if stat.is_dir() { "folder" } else { "file" })
}

fn real_path(ctx: Ctx<'_>, Text(path): Text) -> String {
    let node = Node::of(&ctx);
    node.before_using(|| Use::path(&path, Intent::Find));
    let real = node.system.files().realpath(path.as_ref());
    real.map_or(path, |real| real.to_string_lossy().into_owned())
}

fn read_text(ctx: Ctx<'_>, Text(path): Text) -> Result<String> {
    let node = Node::of(&ctx);
    node.before_using(|| Use::path(&path, Intent::Read));
    let files = node.system.files().clone();
    let fail = |cause: &dyn std::fmt::Display| {
        Exception::throw_message(&ctx, &format!("cannot read {path}: {cause}"))
    };
    if files.stat(path.as_ref()).is_ok_and(|stat| stat.size > Program::MAX_BYTES) {
        return Err(fail(&format_args!(
            "it is larger than the limit of {}",
            bytesize::ByteSize(Program::MAX_BYTES)
        )));
    }
    files.read_file(path.as_ref()).map(|bytes| decode_text(&bytes)).map_err(|cause| fail(&cause))
}

fn decode_data_url(ctx: Ctx<'_>, Text(url): Text) -> Result<List<(String, String)>> {
    let decoded = data_url::DataUrl::process(&url).ok().and_then(|url| {
        let (mime, (bytes, _)) = (url.mime_type(), url.decode_to_vec().ok()?);
        Some(List((format!("{}/{}", mime.type_, mime.subtype), decode_text(&bytes))))
    });
    decoded.ok_or_else(|| Exception::throw_type(&ctx, &format!("Invalid URL: {url}")))
}
