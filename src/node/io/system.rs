//! What one run can reach: the user's files and sockets, or a sandbox.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::{env, io};

use super::conflicts::Cuts;
use super::files::{Descriptors, Disk, FileSystem, Open, Overlay, Stepwise, Watched};
use super::net::Network;
use super::pool::Pool;
use crate::output_file::OutputFile;
use crate::platform::descriptors::with_standard_stream;
use crate::platform::flags;
use crate::run::Written;
use crate::run::{Access, OnFileStep, Program};

/// The files, the network and the pool of one run. Clones share them.
#[derive(Clone)]
pub(crate) struct System(Arc<Parts>);

struct Parts {
    files: Arc<dyn FileSystem>,
    /// The same as `files`, in a sandbox.
    overlay: Option<Arc<Overlay>>,
    baseline: OnceLock<Vec<(PathBuf, Written)>>,
    descriptors: Descriptors,
    standard: [OnceLock<Arc<Open>>; 3],
    network: Network,
    pool: Pool,
    cuts: Cuts,
}

impl System {
    /// A sandbox starts fresh: nothing of an earlier run shows in it.
    pub(crate) fn new(access: Access, outputs: &[OutputFile], on_step: Option<OnFileStep>) -> Self {
        let overlay = match access {
            Access::Full => None,
            // Without a working folder, no real file could be named the way the script means it.
            Access::Overlay => {
                Some(Arc::new(Overlay::over_disk().unwrap_or_else(|_| Overlay::empty())))
            }
            Access::Sealed => Some(Arc::new(Overlay::empty())),
        };
        let files = overlay.clone().map_or_else(|| Arc::new(Disk) as _, |overlay| overlay as _);
        let files: Arc<dyn FileSystem> = match on_step {
            Some(on_step) => Arc::new(Stepwise { files, on_step }),
            None => files,
        };
        let pool = Pool::default();
        if let Some(size) = env::var_os("UV_THREADPOOL_SIZE").filter(|_| access != Access::Sealed) {
            pool.set_size(&size.to_string_lossy());
        }
        Self(Arc::new(Parts {
            files: if outputs.is_empty() {
                files
            } else {
                Arc::new(Watched { files, outputs: outputs.to_vec() })
            },
            overlay,
            baseline: OnceLock::new(),
            descriptors: Descriptors::default(),
            standard: Default::default(),
            network: Network::default(),
            pool,
            cuts: Cuts::default(),
        }))
    }

    /// Whether the script acts on the real machine.
    pub(crate) fn is_real(&self) -> bool {
        self.0.overlay.is_none()
    }

    pub(crate) fn files(&self) -> &Arc<dyn FileSystem> {
        &self.0.files
    }

    /// Makes sure that a sandbox has the program's own file. What it holds after this does not count as written.
    pub(crate) fn add_program(&self, program: &Program) {
        let Some(overlay) = self.overlay() else { return };
        if let Some(path) = program.path().filter(|path| overlay.stat(path).is_err()) {
            // Should that fail, the script finds out when it reads the file.
            let _ = overlay.add_file(path, program.source.as_bytes());
        }
        self.0.baseline.get_or_init(|| overlay.written());
    }

    /// What the run has changed in its sandbox.
    pub(crate) fn written(&self) -> Vec<(PathBuf, Written)> {
        let mut written = self.overlay().map_or_else(Vec::new, Overlay::written);
        written.retain(|entry| {
            !self.0.baseline.get().is_some_and(|baseline| baseline.contains(entry))
        });
        written
    }

    /// The unusual permissions that the run has given to files in its sandbox.
    pub(crate) fn changed_modes(&self) -> Vec<(PathBuf, u32)> {
        self.overlay().map_or_else(Vec::new, Overlay::changed_modes)
    }

    pub(super) fn overlay(&self) -> Option<&Overlay> {
        self.0.overlay.as_deref()
    }

    pub(super) fn descriptors(&self) -> &Descriptors {
        &self.0.descriptors
    }

    pub(super) fn cuts(&self) -> &Cuts {
        &self.0.cuts
    }

    pub(super) fn network(&self) -> &Network {
        &self.0.network
    }

    /// Takes the value that a script gives to `UV_THREADPOOL_SIZE`.
    pub(crate) fn set_pool_size(&self, size: &str) {
        self.0.pool.set_size(size);
    }

    pub(super) fn pool(&self) -> &Pool {
        &self.0.pool
    }

    /// The open file with this number. In a sandbox, the three standard ones are `/dev/null`.
    pub(super) fn file(&self, number: i32) -> io::Result<Arc<Open>> {
        let Some(standard) =
            usize::try_from(number).ok().and_then(|number| self.0.standard.get(number))
        else {
            return self.0.descriptors.get(number);
        };
        if let Some(open) = standard.get() {
            return Ok(open.clone());
        }
        let file = match number {
            _ if !self.is_real() => self.0.files.open("/dev/null".as_ref(), flags::O_RDONLY, 0)?,
            _ => Box::new(File::from(with_standard_stream(number, |it| it.try_clone_to_owned())?)),
        };
        Ok(standard.get_or_init(|| Arc::new(Open::new(file))).clone())
    }
}
