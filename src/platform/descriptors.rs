//! Descriptors of open files and sockets, and waiting for them.

use std::io;
pub(crate) use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::fd::{AsRawFd, RawFd};

use mio::unix::SourceFd;
use mio::{Interest, Registry, Token};

/// Standard input, output or error, by its number.
pub(crate) fn with_standard_stream<T>(number: i32, ask: impl FnOnce(BorrowedFd<'_>) -> T) -> T {
    match number {
        0 => ask(io::stdin().as_fd()),
        1 => ask(io::stdout().as_fd()),
        _ => ask(io::stderr().as_fd()),
    }
}

/// A descriptor's place in a poller, which closing the descriptor gives up.
pub(crate) struct Registration {
    descriptor: RawFd,
    token: Token,
}

impl Registration {
    pub(crate) fn for_reading(
        registry: &Registry,
        descriptor: BorrowedFd<'_>,
        token: Token,
    ) -> io::Result<Self> {
        let descriptor = descriptor.as_raw_fd();
        registry.register(&mut SourceFd(&descriptor), token, Interest::READABLE)?;
        Ok(Self { descriptor, token })
    }

    pub(crate) fn set_interest(&self, registry: &Registry, interest: Interest) -> io::Result<()> {
        registry.reregister(&mut SourceFd(&self.descriptor), self.token, interest)
    }
}
