//! `native:resolver`: finding and reading modules, in the run's own view of the files.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use oxc_resolver::{
    FileMetadata, ModuleType, Resolution, ResolveError, ResolveOptions, ResolverGeneric,
};
use rquickjs::convert::List;
use rquickjs::{Ctx, Exception, Object, Result};

use super::Node;
use super::io::{FileSystem, Stat, System};
use crate::host::{Access, Program, decode_text};
use crate::script::{Exports, Text};

const NOT_FOUND: &str = "MODULE_NOT_FOUND";

pub(super) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.function("resolve", resolve)?;
    exports.function("readText", read_text)?;
    exports.function("decodeDataUrl", decode_data_url)
}

struct Files(Arc<dyn FileSystem>);

impl oxc_resolver::FileSystem for Files {
    /// The trait asks for this. A resolver here is always given its files.
    fn new() -> Self {
        Self(System::new(Access::Sealed, &[]).files().clone())
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        self.0.read_file(path).map(|bytes| decode_text(&bytes))
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.0.stat(path).map(metadata)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.0.lstat(path).map(metadata)
    }

    fn read_link(&self, path: &Path) -> std::result::Result<PathBuf, ResolveError> {
        Ok(self.0.read_link(path)?)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.realpath(path)
    }
}

fn metadata(stat: Stat) -> FileMetadata {
    FileMetadata::new(stat.is_file(), stat.is_dir(), stat.is_symlink())
}

/// The two share one cache.
struct Resolvers {
    require: ResolverGeneric<Files>,
    import: ResolverGeneric<Files>,
}

impl Resolvers {
    fn of(node: &Node) -> Rc<Self> {
        node.engine.state_or_else(|| {
            let options = |condition| ResolveOptions {
                condition_names: ["node", "module-sync", condition].map(String::from).into(),
                module_type: true,
                node_path: condition == "require" && node.settings.access != Access::Sealed,
                ..ResolveOptions::default()
            };
            let require = ResolverGeneric::new_with_file_system(
                Files(node.system.files().clone()),
                options("require"),
            );
            let import = require
                .clone_with_options(ResolveOptions { fully_specified: true, ..options("import") });
            Self { require, import }
        })
    }
}

fn resolve<'js>(
    ctx: Ctx<'js>,
    Text(directory): Text,
    Text(specifier): Text,
    is_import: bool,
) -> Result<Object<'js>> {
    let node = Node::of(&ctx);
    let (files, resolvers) = (node.system.files(), Resolvers::of(&node));
    let resolver = if is_import { &resolvers.import } else { &resolvers.require };
    let directory = if Path::new(&directory).is_absolute() {
        directory.into()
    } else {
        files.cwd()?.join(directory)
    };
    // The script may have written the file since the cache learnt that it was missing.
    let found = resolver.resolve(&directory, &specifier).or_else(|_| {
        resolver.clear_cache();
        resolver.resolve(&directory, &specifier)
    });
    let answer = Object::new(ctx)?;
    match found {
        Ok(found) => {
            answer.set("path", &*found.path().to_string_lossy())?;
            answer.set("format", format_of(&found))?;
        }
        Err(error) => {
            let is_folder = |path: &Path| is_import && files.stat(path).is_ok_and(|it| it.is_dir());
            let (code, message) = explain(&error, &directory, &specifier, is_folder);
            answer.set("code", code)?;
            answer.set("message", message)?;
        }
    }
    Ok(answer)
}

/// Node's code and message for a failure.
fn explain(
    error: &ResolveError,
    directory: &Path,
    specifier: &str,
    is_imported_folder: impl Fn(&Path) -> bool,
) -> (&'static str, String) {
    if !matches!(error, ResolveError::NotFound(_)) {
        return (code_of(error), error.to_string());
    } else if !specifier.starts_with(['.', '/']) {
        return (NOT_FOUND, format!("Cannot find package '{specifier}'"));
    }
    let path: PathBuf = directory.join(specifier).components().collect();
    let shown = path.display();
    if is_imported_folder(&path) {
        let message = format!("Directory import '{shown}' is not supported resolving ES modules");
        ("ERR_UNSUPPORTED_DIR_IMPORT", message)
    } else {
        (NOT_FOUND, format!("Cannot find module '{shown}'"))
    }
}

fn format_of(found: &Resolution) -> Option<&'static str> {
    match found.module_type()? {
        ModuleType::Module => Some("module"),
        ModuleType::CommonJs => Some("commonjs"),
        ModuleType::Json | ModuleType::Wasm | ModuleType::Addon => None,
    }
}

fn code_of(error: &ResolveError) -> &'static str {
    match error {
        ResolveError::PackagePathNotExported { .. } => "ERR_PACKAGE_PATH_NOT_EXPORTED",
        ResolveError::PackageImportNotDefined(..) => "ERR_PACKAGE_IMPORT_NOT_DEFINED",
        ResolveError::InvalidPackageTarget(..) => "ERR_INVALID_PACKAGE_TARGET",
        ResolveError::InvalidModuleSpecifier(..) | ResolveError::Specifier(_) => {
            "ERR_INVALID_MODULE_SPECIFIER"
        }
        ResolveError::Json(_)
        | ResolveError::InvalidPackageConfig(_)
        | ResolveError::InvalidPackageConfigDefault(_)
        | ResolveError::InvalidPackageConfigDirectory(_) => "ERR_INVALID_PACKAGE_CONFIG",
        _ => NOT_FOUND,
    }
}

fn read_text(ctx: Ctx<'_>, Text(path): Text) -> Result<String> {
    let files = Node::of(&ctx).system.files().clone();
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
