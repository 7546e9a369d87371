//! Every call that is particular to an operating system.

mod clock;

pub(crate) use clock::monotonic_nanos;
