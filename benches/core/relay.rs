//! A child process and the main thread: our IO thread, and ipc-channel's router with a crossbeam
//! channel behind it.

use std::cell::{Cell, RefCell};
use std::env;
use std::hint::black_box;
use std::process::{self, Child, Command};
use std::rc::Rc;
use std::time::{Duration, Instant};

use ipc_channel::ipc::{self, IpcOneShotServer, IpcReceiver, IpcSender};
use ipc_channel::router::ROUTER;
use renderloop::event_loop::{Context, EventLoop, Spec};
use renderloop::ipc::{Incoming, IoThread, Link, Peer, PeerEntry, PeerLink, Placement};
use serde::{Deserialize, Serialize};

use crate::contest::{compare_rates, compare_times, median};

const FLOOD: u32 = 300_000;
const ROUND_TRIPS: usize = 3000;
const BARE_CHILD: &str = "--bare-child";

type Reply = [u32; 4];
type Ends = (IpcSender<u32>, IpcReceiver<Reply>);

/// Answers a number with that many small messages.
#[derive(Serialize, Deserialize)]
struct Source;

impl Peer for Source {
    const NAME: &'static str = "source";
    type In = u32;
    type Out = Reply;

    fn receive(&mut self, count: u32, link: &mut PeerLink<Reply>) {
        (0..count).rev().for_each(|left| link.send([left; 4]).unwrap());
    }
}

pub fn serve_if_child() {
    renderloop::ipc::serve_if_child(&[PeerEntry::of::<Source>()]);
    let Some(server) = env::args().skip_while(|word| word != BARE_CHILD).nth(1) else { return };
    let ((ask, requests), (reply, replies)) = (ipc::channel().unwrap(), ipc::channel().unwrap());
    IpcSender::<Ends>::connect(server).unwrap().send((ask, replies)).unwrap();
    while let Ok(count) = requests.recv() {
        (0..count).rev().for_each(|left| reply.send([left; 4]).unwrap());
    }
    process::exit(0);
}

/// Asks `times` times for `count` messages, after one exchange to warm up. Returns the median time.
fn ours(count: u32, times: usize) -> Duration {
    let event_loop = EventLoop::new();
    let io = IoThread::start(&event_loop.handle()).unwrap();
    let (link, taken) =
        (Rc::new(RefCell::new(None::<Link<u32>>)), Rc::new(RefCell::new(Vec::new())));
    let on_reply = {
        let (link, taken, asked) = (link.clone(), taken.clone(), Cell::new(None::<Instant>));
        move |cx: &Context, reply: Reply| {
            if black_box(reply)[0] > 0 {
                return;
            }
            taken.borrow_mut().extend(asked.get().map(|asked| asked.elapsed()));
            if taken.borrow().len() == times {
                return cx.quit();
            }
            asked.set(Some(Instant::now()));
            link.borrow().as_ref().unwrap().send(count).unwrap();
        }
    };
    let address = event_loop.context().address(on_reply);
    let connected = io.connect(Source, &Placement::Process, move |incoming, relay| {
        if let Incoming::Message(reply) = incoming {
            relay.post(address.handle(), Spec::default(), address.delivery(reply));
        }
    });
    link.borrow_mut().insert(connected.unwrap()).send(1).unwrap();
    event_loop.run();
    median(taken.take())
}

fn bare_child() -> (Child, Ends) {
    let (server, name) = IpcOneShotServer::new().unwrap();
    let child =
        Command::new(env::current_exe().unwrap()).args([BARE_CHILD, &name]).spawn().unwrap();
    (child, server.accept().unwrap().1)
}

fn router(count: u32, times: usize) -> Duration {
    let (mut child, (ask, replies)) = bare_child();
    let replies = ROUTER.route_ipc_receiver_to_new_crossbeam_receiver(replies);
    let exchange = |count| {
        let asked = Instant::now();
        ask.send(count).unwrap();
        while black_box(replies.recv().unwrap())[0] > 0 {}
        asked.elapsed()
    };
    exchange(1);
    let time = median((0..times).map(|_| exchange(count)).collect());
    drop(ask);
    child.wait().unwrap();
    time
}

pub fn throughput() {
    let title = "small messages from a child process";
    compare_rates(
        title,
        FLOOD as usize,
        &[("renderloop", &|| ours(FLOOD, 1)), ("router", &|| router(FLOOD, 1))],
    );
}

pub fn round_trip() {
    let title = "median round trip with a child process";
    compare_times(
        title,
        &[("renderloop", &|| ours(1, ROUND_TRIPS)), ("router", &|| router(1, ROUND_TRIPS))],
    );
}
