//! Peers as child processes: starting one, and being one.
//!
//! The child's standard input is a socket, the *lifeline*. The child opens an ipc-channel server and
//! writes its name there; the parent answers with the file of the link's counters and with the peer,
//! then connects and passes the link's ends. Either side learns of the other's death, at any point
//! and by any signal, as the end of the lifeline. So neither waits for a connection that cannot
//! come.
//!
//! The server's socket lies in a folder that the parent names and the child makes. So both know of
//! it for as long as it exists, and whichever survives the other removes it.
//!
//! The peer takes the lifeline because it may be large, and ipc-channel never returns from a large
//! send whose receiver has died.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs, thread};

use ipc_channel::ipc::{IpcOneShotServer, IpcSender};
use parking_lot::Mutex;

use super::serve::{Ends, Server};
use super::{Departure, Peer};
use crate::platform::{Blocking, Lifeline, SharedCounters, with_temp_folder};

const FLAG: &str = "--renderloop-peer";
/// As in Chromium.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// How long an orphan may take to finish by itself.
const ORPHAN_GRACE: Duration = Duration::from_millis(200);
/// A socket's path has room for 107 bytes, of which ipc-channel takes 18 and the [`Porch`] 12.
const LONGEST_TEMP_FOLDER: usize = 77;

/// Set once this process knows that it is a peer. It may then have children, which otherwise would multiply without end.
static SERVED: OnceLock<()> = OnceLock::new();

/// A kind of peer that a program can be started as.
#[derive(Clone, Copy, Debug)]
pub struct PeerEntry {
    name: &'static str,
    serve: fn() -> io::Result<()>,
}

impl PeerEntry {
    /// The entry for `P`.
    pub const fn of<P: Peer>() -> Self {
        Self { name: P::NAME, serve: serve_as_child::<P> }
    }
}

/// If this process was started as one of these peers, runs that peer and exits. A program that
/// places peers in processes calls this first in `main`.
pub fn serve_if_child(entries: &[PeerEntry]) {
    let Some(name) = requested_peer() else { return };
    SERVED.get_or_init(|| ());
    let result = match entries.iter().find(|entry| entry.name == name) {
        Some(entry) => (entry.serve)(),
        None => Err(io::Error::other("this program has no such peer")),
    };
    if let Err(error) = &result {
        let _ = writeln!(Blocking(io::stderr()), "renderloop: peer {name:?}: {error}");
    }
    process::exit(result.is_err().into());
}

fn requested_peer() -> Option<String> {
    let mut arguments = env::args_os().skip(1);
    arguments.next().filter(|first| first == FLAG)?;
    Some(arguments.next().unwrap_or_default().to_string_lossy().into_owned())
}

fn serve_as_child<P: Peer>() -> io::Result<()> {
    let mut lifeline = Lifeline::inherit()?;
    let porch = Porch::make(env::args_os().nth(3).unwrap_or_default().into())?;
    let (listener, name) = with_temp_folder(&porch.0, IpcOneShotServer::<Ends>::new)?;
    let (counters, peer): (_, P) = match ask_for_peer(&mut lifeline, &name) {
        Ok((file, bytes)) => {
            (SharedCounters::map(&file)?, postcard::from_bytes(&bytes).map_err(io::Error::other)?)
        }
        Err(_) => return Ok(()),
    };
    let orphans_porch = Porch(porch.0.clone());
    thread::Builder::new().name("lifeline".into()).spawn(move || {
        let _ = io::copy(&mut lifeline, &mut io::sink());
        drop(orphans_porch);
        thread::sleep(ORPHAN_GRACE);
        process::exit(0);
    })?;
    let (_, ends) = listener.accept().map_err(io::Error::other)?;
    drop(porch);
    let server = Server::<P>::new(ends, counters);
    let uplink = server.uplink.clone();
    server.serve(peer).map_err(io::Error::other)?;
    uplink.finish();
    Ok(())
}

/// Fails only if the parent is gone.
fn ask_for_peer(lifeline: &mut Lifeline, server: &str) -> io::Result<(File, Vec<u8>)> {
    writeln!(lifeline, "{server}")?;
    let counters = lifeline.receive_file()?;
    let mut length = [0; _];
    lifeline.read_exact(&mut length)?;
    let mut peer = vec![0; usize::from_ne_bytes(length)];
    lifeline.read_exact(&mut peer).map(|()| (counters, peer))
}

/// The folder for the server's socket. Dropping this removes it.
struct Porch(PathBuf);

impl Porch {
    fn somewhere_in(folder: &Path) -> Self {
        Self(folder.join(format!(".{:010x}", RandomState::new().hash_one(()) >> 24)))
    }

    /// Fails if it exists, so a child never removes what it has not made.
    fn make(path: PathBuf) -> io::Result<Self> {
        fs::create_dir(&path).map(|()| Self(path))
    }
}

impl Drop for Porch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// The parent's way to a child that has yet to be given its peer.
pub(super) struct Handshake {
    lifeline: Lifeline,
    counters: File,
    porch: Porch,
}

/// Starts `program`, or else this one, as the peer `name`. The `title` tells it from its like in a list of processes.
pub(super) fn spawn(
    program: Option<&PathBuf>,
    (name, title): (&str, &str),
    temp_folder: Option<&PathBuf>,
) -> io::Result<(SharedCounters, Child, Handshake)> {
    if requested_peer().is_some() && SERVED.get().is_none() {
        return Err(io::Error::other(
            "started as a peer, but `serve_if_child` was not called first",
        ));
    }
    let folder = socket_folder(&temp_folder.cloned().unwrap_or_else(env::temp_dir))?;
    let mut command = Command::new(program.cloned().map_or_else(env::current_exe, Ok)?);
    let porch = Porch::somewhere_in(&folder);
    command
        .args([FLAG, name])
        .arg(&porch.0)
        .args((title != name).then_some(title))
        .env("TMPDIR", &folder);
    let (counters, file) = SharedCounters::in_file(&folder)?;
    let (child, lifeline) = Lifeline::spawn(command)?;
    Ok((counters, child, Handshake { lifeline, counters: file, porch }))
}

/// Where the child's server makes its socket: in `wanted`, if that is set and can be part of the server's name, which
/// is one short line of UTF-8. ipc-channel would panic on a folder that it cannot use.
fn socket_folder(wanted: &Path) -> io::Result<PathBuf> {
    let fits = |name: &str| name.len() <= LONGEST_TEMP_FOLDER && !name.contains('\n');
    let folder = std::path::absolute(wanted).ok().filter(|path| path.to_str().is_some_and(fits));
    let folder = folder.unwrap_or_else(|| crate::platform::SHORT_TEMP_FOLDER.into());
    match crate::platform::may_create_in(&folder) {
        Ok(()) => Ok(folder),
        Err(cause) => Err(io::Error::other(format!(
            "cannot use {} for a socket ({cause}); set TMPDIR",
            folder.display()
        ))),
    }
}

/// Gives the child its peer, and waits until the child is gone.
pub(super) fn attend<P: Peer>(
    child: &Mutex<Child>,
    Handshake { mut lifeline, counters, porch }: Handshake,
    peer: P,
    ends: Ends,
) -> Departure {
    let introduced = introduce(&mut lifeline, counters, peer, ends);
    if introduced.is_ok() {
        let _ = io::copy(&mut lifeline, &mut io::sink());
    }
    // A process that is already exiting keeps its status. One that hangs must not be waited for.
    let mut child = child.lock();
    let _ = child.kill();
    let status = child.wait();
    drop(porch);
    match (introduced, status) {
        (Ok(()), Ok(status)) if status.success() => Departure::Finished,
        (Ok(()), Ok(status)) => Departure::Died(status.to_string()),
        (Err(error), Ok(status)) => {
            Departure::Died(format!("{status}, before it connected: {error}"))
        }
        (_, Err(error)) => Departure::Died(error.to_string()),
    }
}

fn introduce<P: Peer>(
    lifeline: &mut Lifeline,
    counters: File,
    peer: P,
    ends: Ends,
) -> io::Result<()> {
    lifeline.set_read_timeout(Some(CONNECT_TIMEOUT))?;
    let mut name = String::new();
    if BufReader::new(&mut *lifeline).read_line(&mut name)? == 0 {
        return Err(io::Error::other("it closed its end"));
    }
    lifeline.set_read_timeout(None)?;
    lifeline.send_file(&counters)?;
    let peer = postcard::to_stdvec(&peer).map_err(io::Error::other)?;
    lifeline.write_all(&[&peer.len().to_ne_bytes(), peer.as_slice()].concat())?;
    IpcSender::connect(name.trim_end().to_owned())?.send(ends).map_err(io::Error::other)
}
