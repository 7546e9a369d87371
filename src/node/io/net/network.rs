//! Listening and connecting: which connections stay in memory, which go to the kernel, and which are refused.
//!
//! On the real clock and outside a sandbox, every connection is the kernel's. Otherwise one to the run's own server
//! stays in memory: a sandbox needs that, and it keeps the virtual clock free of the kernel's timing.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use socket2::SockAddr;

use super::super::System;
use super::super::failure::NOT_FOUND;
use super::super::files::fail;
use super::kernel::Kernel;
use super::memory::End;
use super::ready::Waker;
use super::transport::{Change, Readiness, SocketOption, Transport};
use crate::event_loop::Time;
use crate::platform::descriptors::BorrowedFd;
use crate::platform::errno;

const ONLY_OWN_SERVERS: &str =
    "in the sandbox a script reaches only the servers that it starts itself";
/// The ports that are made up for sockets that the kernel does not know.
const MADE_UP_PORTS: std::ops::Range<u16> = 40000..61000;

/// Where a server listens or a client connects.
pub(super) enum Place {
    Tcp(SocketAddr),
    Unix(PathBuf),
}

impl Place {
    fn address(&self) -> io::Result<SockAddr> {
        match self {
            Self::Tcp(address) => Ok((*address).into()),
            Self::Unix(path) => SockAddr::unix(path),
        }
    }
}

/// How a client finds a server of this run.
#[derive(PartialEq)]
enum Name {
    Tcp {
        address: SocketAddr,
        is_v6_only: bool,
    },
    /// The socket's file, however a path reaches it.
    File((u64, u64)),
    Abstract(PathBuf),
}

impl Name {
    fn of_path(system: &System, path: &Path) -> io::Result<Self> {
        if is_abstract(path) {
            return Ok(Self::Abstract(path.to_owned()));
        }
        system.files().stat(path).map(|stat| Self::File(stat.identity()))
    }

    fn answers(&self, wanted: SocketAddr) -> bool {
        let Self::Tcp { address, is_v6_only } = *self else { return false };
        let has_family = address.is_ipv6() == wanted.is_ipv6() || address.is_ipv6() && !is_v6_only;
        address.port() == wanted.port()
            && (address.ip() == wanted.ip() || address.ip().is_unspecified() && has_family)
    }
}

pub(super) fn is_abstract(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(b"\0")
}

/// A server's connections from this run that wait to be accepted.
struct Backlog {
    name: Name,
    /// Linux lets one more than this wait.
    limit: usize,
    waiting: Mutex<(VecDeque<End>, Option<Waker>)>,
}

impl Backlog {
    fn is_full(&self) -> bool {
        self.waiting.lock().0.len() > self.limit
    }

    /// The place of the connection that is to be accepted next.
    fn first_connected(&self) -> Option<usize> {
        let (waiting, _) = &*self.waiting.lock();
        let mut times = waiting
            .iter()
            .enumerate()
            .filter_map(|(index, end)| Some((end.connected_at()?, index)));
        // Outside a search they all connect at once, and so in order.
        let first = times.next()?;
        Some(if first.0 == Time::ZERO { first } else { times.fold(first, Ord::min) }.1)
    }

    fn connect(&self, from: &Waker, addresses: Option<[SocketAddr; 2]>) -> End {
        // A server of both families sees an IPv4 client under a mapped address.
        let as_seen = |address: SocketAddr| match (&self.name, address.ip()) {
            (Name::Tcp { address: SocketAddr::V6(_), .. }, IpAddr::V4(ip)) => {
                (ip.to_ipv6_mapped(), address.port()).into()
            }
            _ => address,
        };
        let [client, server] =
            End::pair([addresses, addresses.map(|[from, to]| [as_seen(to), as_seen(from)])]);
        let (waiting, waker) = &mut *self.waiting.lock();
        if let Some(listener) = waker {
            client.shake_hands(from, listener);
        }
        waiting.push_back(server);
        client
    }
}

/// The servers of one run.
#[derive(Default)]
pub(crate) struct Network(Mutex<Servers>);

#[derive(Default)]
struct Servers {
    listening: Vec<Arc<Backlog>>,
    /// A connection to one of these, once it is closed, is refused as anywhere else, with no word of a sandbox.
    own_ports: FxHashSet<u16>,
    ports_made_up: usize,
}

impl Servers {
    fn make_up_port(&mut self) -> u16 {
        self.ports_made_up += 1;
        MADE_UP_PORTS.start + (self.ports_made_up % MADE_UP_PORTS.len()) as u16
    }

    fn is_taken(&self, wanted: &Name) -> bool {
        self.listening.iter().any(|backlog| match (&backlog.name, wanted) {
            (taken @ Name::Tcp { address: first, .. }, Name::Tcp { address: second, .. }) => {
                taken.answers(*second) || wanted.answers(*first)
            }
            (taken, _) => taken == wanted,
        })
    }

    /// Picks the address that a sandbox's server gets.
    fn bind(&mut self, wanted: SocketAddr, is_v6_only: bool) -> io::Result<Name> {
        if !wanted.ip().is_loopback() && !wanted.ip().is_unspecified() {
            return fail(errno::EADDRNOTAVAIL);
        }
        for _ in 0..if wanted.port() == 0 { MADE_UP_PORTS.len() } else { 1 } {
            let port = if wanted.port() == 0 { self.make_up_port() } else { wanted.port() };
            let name = Name::Tcp { address: (wanted.ip(), port).into(), is_v6_only };
            if !self.is_taken(&name) {
                self.own_ports.insert(port);
                return Ok(name);
            }
        }
        fail(errno::EADDRINUSE)
    }
}

impl System {
    pub(super) fn listen(
        &self,
        place: &Place,
        backlog: i32,
        is_v6_only: bool,
    ) -> io::Result<Box<dyn Transport>> {
        let mut servers = self.network().0.lock();
        let (name, kernel) = match place {
            Place::Tcp(address) if self.is_real() => {
                let kernel = Kernel::listen(&(*address).into(), backlog, is_v6_only)?;
                (
                    Name::Tcp { address: kernel.local_address().unwrap_or(*address), is_v6_only },
                    Some(kernel),
                )
            }
            Place::Tcp(address) => (servers.bind(*address, is_v6_only)?, None),
            Place::Unix(path) => {
                let kernel = self.bind_path(path, backlog).map_err(as_libuv_reports)?;
                (Name::of_path(self, path)?, kernel)
            }
        };
        if kernel.is_none() && servers.is_taken(&name) {
            return fail(errno::EADDRINUSE);
        }
        let file =
            if let Place::Unix(path) = place { self.files().realpath(path).ok() } else { None };
        let backlog =
            Arc::new(Backlog { name, limit: backlog as usize, waiting: Mutex::default() });
        servers.listening.push(backlog.clone());
        Ok(Box::new(Listener { system: self.clone(), backlog, kernel, file }))
    }

    fn bind_path(&self, path: &Path, backlog: i32) -> io::Result<Option<Kernel>> {
        match self.overlay() {
            None => Kernel::listen(&SockAddr::unix(path)?, backlog, false).map(Some),
            Some(_) if is_abstract(path) => Ok(None),
            Some(overlay) => overlay.add_socket(path).map(|()| None),
        }
    }

    pub(super) fn connect(&self, place: &Place, from: &Waker) -> io::Result<Box<dyn Transport>> {
        let own = match place {
            _ if self.is_real() && !from.handle().is_virtual() => None,
            Place::Tcp(address) => self.connect_to_own_port(from, *address),
            Place::Unix(path) => self.connect_to_own_path(from, path)?,
        };
        let refusal = || io::Error::new(ErrorKind::ConnectionRefused, ONLY_OWN_SERVERS);
        Ok(match (own, place) {
            (Some(end), _) => Box::new(end),
            (None, _) if self.is_real() => Box::new(Kernel::connect(&place.address()?)?),
            (None, Place::Tcp(_)) => Box::new(End::refused(refusal())),
            (None, Place::Unix(_)) => return Err(refusal()),
        })
    }

    fn connect_to_own_port(&self, client: &Waker, mut to: SocketAddr) -> Option<End> {
        if to.ip().is_unspecified() {
            to = loopback(to, to.port());
        }
        let mut servers = self.network().0.lock();
        let from = loopback(to, servers.make_up_port());
        match servers.listening.iter().find(|backlog| backlog.name.answers(to)) {
            _ if !to.ip().is_loopback() => None,
            Some(backlog) => Some(backlog.connect(client, Some([from, to]))),
            None => {
                (servers.own_ports.contains(&to.port())).then(|| End::finding_no_server(client))
            }
        }
    }

    fn connect_to_own_path(&self, client: &Waker, path: &Path) -> io::Result<Option<End>> {
        let name = Name::of_path(self, path)?;
        match self.network().0.lock().listening.iter().find(|backlog| backlog.name == name) {
            Some(backlog) if backlog.is_full() => fail(errno::EAGAIN),
            backlog => Ok(backlog.map(|backlog| backlog.connect(client, None))),
        }
    }

    /// A host's IP addresses, in the system's order.
    pub(super) fn look_up(&self, host: &str) -> io::Result<Vec<String>> {
        if self.is_real() {
            let found =
                (host, 0).to_socket_addrs().map_err(|_| io::Error::from_raw_os_error(NOT_FOUND))?;
            let mut addresses: Vec<_> = found.map(|address| address.ip().to_string()).collect();
            addresses.dedup();
            Ok(addresses)
        } else if is_localhost(host) {
            Ok(vec![Ipv4Addr::LOCALHOST.to_string()])
        } else {
            Err(io::Error::new(ErrorKind::NotFound, ONLY_OWN_SERVERS))
        }
    }
}

pub(super) fn is_localhost(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
}

fn loopback(of_family: SocketAddr, port: u16) -> SocketAddr {
    if of_family.is_ipv4() {
        (Ipv4Addr::LOCALHOST, port).into()
    } else {
        (Ipv6Addr::LOCALHOST, port).into()
    }
}

/// Why a path could not be listened on.
fn as_libuv_reports(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::NotFound => io::Error::from_raw_os_error(errno::EACCES),
        ErrorKind::AlreadyExists => io::Error::from_raw_os_error(errno::EADDRINUSE),
        _ => error,
    }
}

struct Listener {
    system: System,
    backlog: Arc<Backlog>,
    kernel: Option<Kernel>,
    /// A Unix socket's file, which closing removes.
    file: Option<PathBuf>,
}

impl Transport for Listener {
    fn readiness(&self) -> Readiness {
        let from_outside = self.kernel.as_ref().is_some_and(|kernel| kernel.readiness().readable);
        Readiness {
            readable: from_outside || self.backlog.first_connected().is_some(),
            ..Readiness::default()
        }
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.kernel.as_ref()?.descriptor()
    }

    fn note(&self, change: Change) {
        self.kernel.iter().for_each(|kernel| kernel.note(change));
    }

    fn set_waker(&self, waker: Waker) {
        self.backlog.waiting.lock().1 = Some(waker);
    }

    fn accept(&self) -> io::Result<Box<dyn Transport>> {
        let first = self.backlog.first_connected().or_else(|| {
            self.backlog.waiting.lock().0.iter().for_each(End::look_for_handshake);
            self.backlog.first_connected()
        });
        match (first.and_then(|index| self.backlog.waiting.lock().0.remove(index)), &self.kernel) {
            (Some(end), _) => Ok(Box::new(end)),
            (None, Some(kernel)) => kernel.accept(),
            (None, None) => Err(ErrorKind::WouldBlock.into()),
        }
    }

    fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    fn local_address(&self) -> Option<SocketAddr> {
        if let Name::Tcp { address, .. } = self.backlog.name { Some(address) } else { None }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.system
            .network()
            .0
            .lock()
            .listening
            .retain(|backlog| !Arc::ptr_eq(backlog, &self.backlog));
        self.backlog.waiting.lock().0.drain(..).for_each(|end| end.set(SocketOption::Reset));
        if let Some(file) = &self.file {
            // The script may have removed it already.
            let _ = self.system.files().unlink(file);
        }
    }
}
