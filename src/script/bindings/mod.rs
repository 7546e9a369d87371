//! How a host gives scripts its APIs: native functions, embedded JavaScript, and globals that load on first use.

pub(super) mod builtins;
pub(super) mod inspect;
pub(super) mod lazy;
pub(super) mod native;
pub(super) mod opaque;
pub(super) mod services;
