//! Every call and constant that is particular to an operating system. `tests/it/portability.rs` keeps them here.

mod blocking;
mod clock;
mod counters;
mod lifeline;
mod prefetch;

pub(crate) use blocking::Blocking;
pub(crate) use clock::monotonic_nanos;
pub(crate) use counters::SharedCounters;
pub(crate) use lifeline::{Lifeline, SHORT_TEMP_FOLDER, may_create_in, with_temp_folder};
pub(crate) use prefetch::prefetch_for_write;

#[cfg(feature = "js")]
pub(crate) mod any_path;
#[cfg(feature = "js")]
pub(crate) mod children;
#[cfg(feature = "js")]
mod constants;
#[cfg(feature = "js")]
pub(crate) mod descriptors;
#[cfg(feature = "js")]
pub(crate) mod errno;
#[cfg(feature = "js")]
mod file_id;
#[cfg(feature = "js")]
pub(crate) mod files;
#[cfg(feature = "js")]
pub(crate) mod flags;
#[cfg(feature = "js")]
mod interfaces;
#[cfg(feature = "js")]
pub(crate) mod machine;
#[cfg(feature = "js")]
mod mounts;
#[cfg(feature = "js")]
pub mod process;
#[cfg(feature = "js")]
pub(crate) mod signals;
#[cfg(feature = "js")]
pub(crate) mod sockets;
#[cfg(feature = "js")]
mod stat;
#[cfg(feature = "js")]
mod this_process;

#[cfg(feature = "js")]
pub(crate) use {
    file_id::FileId,
    interfaces::{InterfaceAddress, interface_addresses},
    machine::resident_bytes,
    mounts::are_all_files_local,
    stat::{Stat, Timestamp},
    this_process::{cpu_times, identity, keep_receive_buffers, parent_pid, umask},
};

#[cfg(feature = "lab")]
mod census;

#[cfg(feature = "lab")]
pub(crate) use {census::Census, this_process::cpu_time_with_children};
