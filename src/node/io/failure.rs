//! A system call's error, in libuv's words.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rquickjs::{Ctx, Function, IntoJs, Object, Result, Value};

use crate::platform::errno;
use crate::script;

macro_rules! errors {
    ($($name:ident $reason:literal)*) => { &[$((errno::$name, stringify!($name), $reason)),*] };
}

/// libuv's number for a host name that does not exist.
pub(super) const NOT_FOUND: i32 = 3008;

const ERRORS: &[(i32, &str, &str)] = errors! {
    EACCES "permission denied"
    EADDRINUSE "address already in use"
    EADDRNOTAVAIL "address not available"
    EAFNOSUPPORT "address family not supported"
    EAGAIN "resource temporarily unavailable"
    EALREADY "connection already in progress"
    EBADF "bad file descriptor"
    EBUSY "resource busy or locked"
    ECANCELED "operation canceled"
    ECONNABORTED "software caused connection abort"
    ECONNREFUSED "connection refused"
    ECONNRESET "connection reset by peer"
    EEXIST "file already exists"
    EFBIG "file too large"
    EHOSTDOWN "host is down"
    EHOSTUNREACH "host is unreachable"
    EINTR "interrupted system call"
    EINVAL "invalid argument"
    EIO "i/o error"
    EISCONN "socket is already connected"
    EISDIR "illegal operation on a directory"
    ELOOP "too many symbolic links encountered"
    EMFILE "too many open files"
    EMLINK "too many links"
    ENAMETOOLONG "name too long"
    ENETDOWN "network is down"
    ENETUNREACH "network is unreachable"
    ENFILE "file table overflow"
    ENOBUFS "no buffer space available"
    ENODEV "no such device"
    ENOENT "no such file or directory"
    ENOMEM "not enough memory"
    ENOSPC "no space left on device"
    ENOSYS "function not implemented"
    ENOTCONN "socket is not connected"
    ENOTDIR "not a directory"
    ENOTEMPTY "directory not empty"
    ENOTSOCK "socket operation on non-socket"
    ENOTSUP "operation not supported on socket"
    ENOTTY "inappropriate ioctl for device"
    ENXIO "no such device or address"
    EOVERFLOW "value too large for defined data type"
    EPERM "operation not permitted"
    EPIPE "broken pipe"
    EPROTOTYPE "protocol wrong type for socket"
    EROFS "read-only file system"
    ESPIPE "invalid seek"
    ETIMEDOUT "connection timed out"
    ETXTBSY "text file is busy"
    EXDEV "cross-device link not permitted"
};

/// An error as the `SystemFailure` of `io.d.ts`. One that is not the kernel's is ours, and brings its own reason.
pub(super) struct SystemFailure(pub io::Error);

impl<'js> IntoJs<'js> for SystemFailure {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let errno = self.0.raw_os_error().unwrap_or(match self.0.kind() {
            ErrorKind::PermissionDenied => errno::EACCES,
            ErrorKind::ConnectionRefused => errno::ECONNREFUSED,
            ErrorKind::StorageFull => errno::ENOSPC,
            ErrorKind::NotFound => NOT_FOUND,
            _ => errno::EINVAL,
        });
        let (code, reason) = match ERRORS.iter().find(|(number, ..)| *number == errno) {
            Some(&(_, code, reason)) => (code, reason),
            None if errno == NOT_FOUND => ("ENOTFOUND", "unknown node or service"),
            None => ("UNKNOWN", "unknown error"),
        };
        let own_reason = self.0.get_ref().map(ToString::to_string);
        own_reason.iter().for_each(|reason| script::Engine::of(ctx).note_unsupported(reason));
        let failure = Object::new(ctx.clone())?;
        failure.set("errno", -errno)?;
        failure.set("code", code)?;
        failure.set("reason", own_reason.as_deref().unwrap_or(reason))?;
        failure.set("isOurs", own_reason.is_some())?;
        Ok(failure.into_value())
    }
}

/// A call on files that failed, and what it was called with.
pub(super) struct Failure {
    error: io::Error,
    syscall: &'static str,
    paths: Vec<PathBuf>,
}

impl Failure {
    pub fn into_error<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let make: Function =
            script::require::<Object>(ctx, "node/io/js/errors.js")?.get("fileError")?;
        let path =
            |index: usize| self.paths.get(index).map(|path| path.to_string_lossy().into_owned());
        make.call((SystemFailure(self.error), self.syscall, path(0), path(1)))
    }
}

pub(super) trait During<T> {
    /// Names the call that this is the result of.
    fn during(self, syscall: &'static str, paths: &[&Path])
    -> std::result::Result<T, Box<Failure>>;
}

impl<T> During<T> for io::Result<T> {
    fn during(
        self,
        syscall: &'static str,
        paths: &[&Path],
    ) -> std::result::Result<T, Box<Failure>> {
        self.map_err(|error| {
            Box::new(Failure { error, syscall, paths: paths.iter().map(PathBuf::from).collect() })
        })
    }
}
