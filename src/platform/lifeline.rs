use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

/// A temporary folder that every system has, with a name that leaves room in a socket's path.
pub(crate) const SHORT_TEMP_FOLDER: &str = "/tmp";

/// A two-way stream between a parent and its child, which ends when either of them dies.
pub(crate) struct Lifeline(UnixStream);

impl Lifeline {
    /// Starts a child with the other end as its standard input. It gets a process group of its own,
    /// so that a terminal's Ctrl-C reaches the parent alone, which then stops it in order.
    pub(crate) fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let (ours, theirs) = UnixStream::pair()?;
        let child = command.stdin(OwnedFd::from(theirs)).process_group(0).spawn()?;
        Ok((child, Self(ours)))
    }

    /// The child's end.
    pub(crate) fn inherit() -> io::Result<Self> {
        let stream = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        stream.local_addr().map_err(|_| io::Error::other("only a renderer can start a peer"))?;
        Ok(Self(stream))
    }

    pub(crate) fn set_read_timeout(&self, timeout: Option<Duration>) -> io::Result<()> {
        self.0.set_read_timeout(timeout)
    }
}

impl Read for Lifeline {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for Lifeline {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(crate) fn is_socket(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.file_type().is_socket())
}

pub(crate) fn may_create_in(folder: &Path) -> io::Result<()> {
    use rustix::fs::{Access, access};
    // The final `.` makes the system refuse anything but a folder.
    Ok(access(folder.join("."), Access::WRITE_OK | Access::EXEC_OK)?)
}
