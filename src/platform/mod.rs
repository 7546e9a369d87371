//! Every call that is particular to an operating system.

#[cfg(feature = "js")]
pub(crate) mod any_path;
mod blocking;
#[cfg(feature = "lab")]
mod census;
#[cfg(feature = "js")]
pub(crate) mod children;
mod clock;
mod counters;
#[cfg(feature = "js")]
mod file_id;
#[cfg(feature = "js")]
pub(crate) mod files;
#[cfg(feature = "js")]
mod interfaces;
mod lifeline;
#[cfg(feature = "js")]
mod mounts;
mod prefetch;
#[cfg(feature = "js")]
pub mod process;
#[cfg(feature = "js")]
mod signals;
#[cfg(feature = "js")]
mod this_process;

pub(crate) use blocking::Blocking;
#[cfg(feature = "lab")]
pub(crate) use census::Census;
pub(crate) use clock::monotonic_nanos;
pub(crate) use counters::SharedCounters;
#[cfg(feature = "js")]
pub(crate) use file_id::FileId;
#[cfg(feature = "js")]
pub(crate) use interfaces::{InterfaceAddress, interface_addresses};
pub(crate) use lifeline::{Lifeline, SHORT_TEMP_FOLDER, is_socket, may_create_in};
#[cfg(feature = "js")]
pub(crate) use mounts::are_all_files_local;
pub(crate) use prefetch::prefetch_for_write;
#[cfg(feature = "lab")]
pub(crate) use this_process::cpu_time_with_children;
#[cfg(feature = "js")]
pub(crate) use this_process::{
    LAST_SIGNAL, cpu_times, identity, parent_pid, resident_bytes, send_signal, umask,
};
