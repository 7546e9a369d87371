//! One socket or server as libuv keeps it: what it waits for, and what happens when that comes.

use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind};
use std::rc::Rc;

use rquickjs::{Ctx, IntoJs, Result, Value};

use super::super::buffers::Buffers;
use super::super::failure::SystemFailure;
use super::poller::Watch;
use super::ready::Waker;
use super::transport::{Readiness, Transport};
use super::{Event, Id};
use crate::event_loop::{Kind, Spec};
use crate::node::phases::Phase;
use crate::node::resources::Resource;
use crate::node::{Node, Version};
use crate::platform::errno;
use crate::script::Held;
use crate::trace::Location;

/// libuv reads this much at a time, and so many times for one event.
pub(super) const READ_SIZE: usize = 64 << 10;
const MOST_READS: usize = 32;
/// A long write is copied from the script's buffers in pieces, each when the socket has taken the last.
const WRITE_SIZE: usize = 256 << 10;

const CONNECT: Spec = Spec::new(Kind::Io).label("socket.connect");
const FINISH_WRITING: Spec = Spec::new(Kind::Io).label("socket write or end");
const CLOSE: Spec = Spec::new(Kind::Close).label("socket close");

/// What a socket has been asked to do and has not done yet. The stream above asks for one thing at a time.
enum Request {
    Connect,
    Write { source: Buffers, written: usize },
    Shutdown,
}

pub(super) struct Socket {
    pub id: Id,
    node: Rc<Node>,
    pub resource: Resource,
    is_server: bool,
    /// The script's object, which every callback is given.
    pub owner: RefCell<Option<Held>>,
    transport: RefCell<Option<Box<dyn Transport>>>,
    watch: RefCell<Option<Watch>>,
    is_reading: Cell<bool>,
    /// A request keeps the loop alive even if its socket does not.
    request: RefCell<Option<(Request, Resource)>>,
    is_pending: Cell<bool>,
    /// The turn for which it was last found ready.
    pub ready_in: Cell<u64>,
    /// Whether epoll would know of it yet.
    pub is_registered: Cell<bool>,
}

impl Socket {
    pub fn new(node: &Rc<Node>, id: Id, name: &'static str, is_server: bool) -> Self {
        let resource = node.resources.open(name);
        resource.set_active(false);
        Self {
            id,
            node: node.clone(),
            resource,
            is_server,
            owner: RefCell::default(),
            transport: RefCell::default(),
            watch: RefCell::default(),
            is_reading: Cell::default(),
            request: RefCell::default(),
            is_pending: Cell::default(),
            ready_in: Cell::default(),
            is_registered: Cell::default(),
        }
    }

    pub fn waker(&self) -> Waker {
        let list = self.node.sockets().ready.clone();
        Waker { list, id: self.id, source: self.resource.source() }
    }

    /// Names the line that reports give for it, and for the packets that come to it.
    pub fn set_source(&self, source: Option<Location>) {
        self.resource.set_source(source);
        self.with(|transport| transport.set_waker(self.waker()));
    }

    pub fn attach(&self, transport: Box<dyn Transport>) -> io::Result<()> {
        let sockets = self.node.sockets();
        transport.set_waker(self.waker());
        let watch = transport
            .descriptor()
            .map(|descriptor| sockets.poller(&self.node.cx)?.watch(descriptor, self.id));
        self.watch.replace(watch.transpose()?);
        self.transport.replace(Some(transport));
        Ok(())
    }

    pub fn with<T>(&self, act: impl FnOnce(&dyn Transport) -> T) -> Option<T> {
        self.transport.borrow().as_deref().map(act)
    }

    fn attempt<T>(&self, act: impl FnOnce(&dyn Transport) -> io::Result<T>) -> io::Result<T> {
        self.with(act).unwrap_or_else(|| Err(io::Error::from_raw_os_error(errno::EBADF)))
    }

    /// What it is ready for, of what it waits for.
    pub fn wanted_readiness(&self) -> Option<Readiness> {
        let (reads, writes) = (self.is_reading.get(), self.request.borrow().is_some());
        let all = self.with(|transport| transport.readiness())?;
        let ready =
            Readiness { readable: all.readable && reads, writable: all.writable && writes, ..all };
        (ready.readable || ready.writable).then_some(ready)
    }

    pub fn update_watch(&self) {
        if let Some(watch) = &*self.watch.borrow() {
            watch.include_writing(self.request.borrow().is_some());
        }
    }

    /// A server that is reading accepts connections.
    pub fn set_reading(&self, is_reading: bool) {
        self.is_reading.set(is_reading);
        self.resource.set_active(is_reading);
        if is_reading {
            self.node.sockets().begin_waiting(self.id);
        }
    }

    fn ask(&self, request: Request, name: &'static str) {
        self.request.replace(Some((request, self.node.resources.open(name))));
        self.node.sockets().begin_waiting(self.id);
    }

    /// Returns a failure that the caller hears of at once.
    pub fn connect(
        self: &Rc<Self>,
        attempt: io::Result<Box<dyn Transport>>,
        is_unix: bool,
    ) -> io::Result<()> {
        match attempt.and_then(|transport| self.attach(transport)) {
            Ok(()) => self.ask(Request::Connect, "ConnectWrap"),
            Err(error) if is_unix || error.kind() == ErrorKind::ConnectionRefused => {
                let (socket, request) = (self.clone(), self.node.resources.open("ConnectWrap"));
                self.node.defer(Phase::Pending, CONNECT, move |_| {
                    drop(request);
                    socket.report(Event::Connected, Err(error));
                });
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Returns whether all was written. If not, the rest is, later.
    pub fn write(self: &Rc<Self>, source: Buffers) -> io::Result<bool> {
        if self.node.version == Version::Node10 {
            self.go_on_when_pending();
        }
        self.node.show_forks_the_time();
        let written = self.write_from(&source, 0)?;
        let is_done = written == source.len();
        if !is_done {
            self.ask(Request::Write { source, written }, "SimpleWriteWrap");
        }
        Ok(is_done)
    }

    /// Writes as much as the socket takes now, and returns where that ends.
    fn write_from(&self, source: &Buffers, start: usize) -> io::Result<usize> {
        let mut written = start;
        loop {
            let end = source.len().min(written + WRITE_SIZE);
            let piece = self.node.engine.with(|ctx| source.copy(&ctx, written..end))?;
            match self.write_some(&piece) {
                Ok(count) => written += count,
                // One system call would have given its count, and left the failure to the next.
                Err(_) if written > start => {}
                Err(error) => return Err(error),
            }
            if written < end || end == source.len() {
                return Ok(written);
            }
        }
    }

    fn write_some(&self, bytes: &[u8]) -> io::Result<usize> {
        match self.attempt(|transport| transport.write(bytes)) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(0),
            result => result,
        }
    }

    pub fn queued(&self) -> usize {
        match &*self.request.borrow() {
            Some((Request::Write { source, written }, _)) => source.len() - written,
            _ => 0,
        }
    }

    /// Today's libuv shuts down in the pending phase. Node 10's waits for poll, unless a write has sent it there.
    pub fn shutdown(self: &Rc<Self>) {
        self.ask(Request::Shutdown, "SimpleShutdownWrap");
        if self.node.version != Version::Node10 {
            self.go_on_when_pending();
        }
    }

    fn go_on_when_pending(self: &Rc<Self>) {
        if !self.is_pending.replace(true) {
            let socket = self.clone();
            self.node.defer(Phase::Pending, FINISH_WRITING, move |_| {
                socket.is_pending.set(false);
                socket.go_on_with_request();
            });
        }
    }

    /// The peer learns of it now, and the script in the close phase.
    pub fn close(self: &Rc<Self>) {
        self.release();
        let (socket, request) = (self.clone(), self.request.take());
        self.node.defer(Phase::Close, CLOSE, move |_| {
            let canceled = || Err(io::Error::from_raw_os_error(errno::ECANCELED));
            match request {
                Some((Request::Write { .. }, _)) => socket.report(Event::Written, canceled()),
                Some((Request::Shutdown, _)) => socket.report(Event::Shut, canceled()),
                Some((Request::Connect, _)) | None => {}
            }
            socket.resource.set_ref(false);
            if socket.is_server {
                // Node makes no callback for a server, so nothing that an exception left behind is drained here.
                socket.node.postpone_drain();
            } else {
                socket.report(Event::Closed, Ok(()));
            }
        });
    }

    pub fn release(&self) {
        self.set_reading(false);
        self.transport.take();
        self.watch.take();
    }

    /// Does what `ready` allows. Each callback may have changed what is still wanted.
    pub fn serve(&self, ready: Readiness) {
        if ready.readable && self.is_server {
            self.accept();
        } else if ready.readable {
            self.read(ready.hung_up);
        }
        if ready.writable || ready.hung_up {
            self.go_on_with_request();
        }
    }

    /// Today's libuv takes one connection a turn, and Node 10's all that wait.
    fn accept(&self) {
        while self.is_reading.get() {
            let accepted = self.attempt(|transport| transport.accept()).and_then(|transport| {
                let name =
                    if transport.local_address().is_some() { "TCPSocketWrap" } else { "PipeWrap" };
                self.node.open_socket(name, false, transport)
            });
            match accepted {
                Ok(socket) => self.tell(Event::Connection, |ctx| socket.id.into_js(ctx)),
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::WouldBlock | ErrorKind::ConnectionAborted
                    ) =>
                {
                    return;
                }
                Err(error) => return self.report(Event::Connection, Err(error)),
            }
            if self.node.version != Version::Node10 {
                return;
            }
        }
    }

    fn read(&self, is_hung_up: bool) {
        let buffer = &mut *self.node.sockets().read_buffer.borrow_mut();
        for _ in 0..MOST_READS {
            if !self.is_reading.get() {
                return;
            }
            match self.attempt(|transport| transport.read(buffer)) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    return;
                }
                Ok(count @ 1..) => {
                    self.tell(Event::Data, |ctx| self.node.buffer(ctx, &buffer[..count]));
                    // After a short read the end waits for the next turn, unless Node 10's libuv knows that it is next.
                    if count < READ_SIZE && !(is_hung_up && self.node.version == Version::Node10) {
                        return;
                    }
                }
                end => {
                    self.set_reading(false);
                    return self.report(Event::Ended, end.map(drop));
                }
            }
        }
    }

    fn go_on_with_request(&self) {
        let Some((mut request, resource)) = self.request.take() else { return };
        let (event, result) = match &mut request {
            Request::Connect => {
                (Event::Connected, self.attempt(|transport| transport.finish_connecting()))
            }
            Request::Shutdown => (Event::Shut, self.attempt(|transport| transport.shutdown())),
            Request::Write { source, written } => {
                let result = self.write_from(source, *written).map(|end| *written = end);
                if result.is_ok() && *written < source.len() {
                    self.request.replace(Some((request, resource)));
                    return;
                }
                (Event::Written, result)
            }
        };
        drop(resource);
        self.update_watch();
        self.report(event, result);
    }

    fn report(&self, event: Event, result: io::Result<()>) {
        self.tell(event, |ctx| result.err().map(SystemFailure).into_js(ctx));
    }

    fn tell(&self, event: Event, detail: impl for<'js> FnOnce(&Ctx<'js>) -> Result<Value<'js>>) {
        self.node.catch_up_with_forks();
        self.node.call(|ctx| {
            let owner = self.owner.borrow().as_ref().map(|owner| owner.value(ctx));
            owner.iter().filter_map(Value::as_object).for_each(|it| self.node.engine.resume(it));
            self.node.sockets().listener(ctx, event)?.call((owner, detail(ctx)?))
        });
    }
}
