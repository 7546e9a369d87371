#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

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

    /// Shares an open file with the other end. It takes one byte of the stream, since it cannot travel alone.
    pub(crate) fn send_file(&self, file: &File) -> io::Result<()> {
        let files = [file.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&files));
        retry_on_intr(|| {
            sendmsg(&self.0, &[IoSlice::new(&[0])], &mut control, SendFlags::empty())
        })?;
        Ok(())
    }

    pub(crate) fn receive_file(&self) -> io::Result<File> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        retry_on_intr(|| {
            recvmsg(&self.0, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::empty())
        })?;
        let file = control.drain().find_map(|message| match message {
            RecvAncillaryMessage::ScmRights(mut files) => files.next(),
            _ => None,
        });
        file.map(File::from).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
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

/// Has `make` put its temporary files in `folder`, though it takes no such argument. Only a peer's start may call this.
pub(crate) fn with_temp_folder<R>(folder: &Path, make: impl FnOnce() -> R) -> R {
    // SAFETY: a peer is served first in `main`, so no other thread can be reading the environment.
    let set = |folder: &Path| unsafe { std::env::set_var("TMPDIR", folder) };
    let usual = std::env::temp_dir();
    set(folder);
    let made = make();
    set(&usual);
    made
}

pub(crate) fn may_create_in(folder: &Path) -> io::Result<()> {
    use rustix::fs::{Access, access};
    // The final `.` makes the system refuse anything but a folder.
    Ok(access(folder.join("."), Access::WRITE_OK | Access::EXEC_OK)?)
}
