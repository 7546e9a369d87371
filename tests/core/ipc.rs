use std::sync::mpsc;
use std::time::Duration;

use renderloop::event_loop::{Clock, EventLoop, Spec};
use renderloop::ipc::{
    Departure, Incoming, IoThread, Link, MAX_MESSAGE_BYTES, MAX_UNSENT_BYTES, Peer, PeerLink,
    Placement, Refusal,
};
use renderloop::trace::{Recording, Tracer, What};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Log, virtual_loop};

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Servant;

#[derive(Debug, Serialize, Deserialize)]
enum Order {
    Echo(ByteBuf),
    EchoAfter(Duration, ByteBuf),
    /// Sends until the link closes.
    Flood,
    /// Reads nothing until the link closes.
    Sulk,
    Panic,
}

impl Peer for Servant {
    const NAME: &'static str = "servant";
    type In = Order;
    type Out = ByteBuf;

    fn receive(&mut self, order: Order, link: &mut PeerLink<ByteBuf>) {
        match order {
            Order::Echo(bytes) => drop(link.send(bytes)),
            Order::EchoAfter(delay, bytes) => link.send_at(link.now() + delay, bytes),
            Order::Flood => while link.send(ByteBuf::from([0; 1024])).is_ok() {},
            Order::Sulk => {
                while !link.sender().is_closed() {
                    std::thread::sleep(Duration::from_millis(1));
                }
            }
            Order::Panic => panic!("as ordered"),
        }
    }
}

/// Each arrival is a task that hands it to the receiver. The loop quits after `count` of them.
fn connect(
    event_loop: &EventLoop,
    io: &IoThread,
    placement: &Placement,
    count: usize,
) -> (Link<Order>, mpsc::Receiver<Incoming<ByteBuf>>) {
    let ((arrived, arrivals), left) = (mpsc::channel(), std::cell::Cell::new(count));
    let address = event_loop.context().address(move |cx, incoming| {
        arrived.send(incoming).unwrap();
        if left.replace(left.get() - 1) == 1 {
            cx.quit();
        }
    });
    let link = io.connect(Servant, placement, move |incoming, relay| {
        relay.post(address.handle(), Spec::default(), address.delivery(incoming));
    });
    (link.unwrap(), arrivals)
}

fn bytes(length: usize) -> ByteBuf {
    ByteBuf::from((0..length).map(|index| (index % 251) as u8).collect::<Vec<_>>())
}

#[test]
fn payloads_of_any_size_go_both_ways_in_order_on_both_clocks() {
    let sizes = [0, 1, 32_760, 32_768, 212_448, 500_000, 3, 5 << 20, 7];
    for clock in [Clock::Real, Clock::Virtual] {
        let event_loop = EventLoop::builder().clock(clock).build();
        let io = IoThread::start(&event_loop.handle()).unwrap();
        let (link, arrivals) = connect(&event_loop, &io, &Placement::Thread, sizes.len());
        sizes.iter().for_each(|&size| link.send(Order::Echo(bytes(size))).unwrap());
        event_loop.run();
        assert!(arrivals.iter().eq(sizes.map(|size| Incoming::Message(bytes(size)))));
        let report = &io.shut_down(PATIENCE)[0];
        assert_eq!(
            (&report.departure, report.sent, report.delivered),
            (&Some(Departure::Finished), 9, 9)
        );
    }
}

#[test]
fn the_renderer_is_refused_rather_than_blocked() {
    let event_loop = EventLoop::new();
    let io = IoThread::start(&event_loop.handle()).unwrap();
    let (link, _arrivals) = connect(&event_loop, &io, &Placement::Thread, 1);
    let order = |size| Order::Echo(ByteBuf::from(vec![0; size]));
    assert!(matches!(
        link.send(order(MAX_MESSAGE_BYTES)).unwrap_err().refusal,
        Refusal::TooLarge(_)
    ));
    link.send(Order::Sulk).unwrap();
    link.send(order(MAX_UNSENT_BYTES + (1 << 20))).unwrap();
    assert_eq!(link.send(order(1)).unwrap_err().refusal, Refusal::Full);
    link.kill();
    assert_eq!(link.send(order(1)).unwrap_err().refusal, Refusal::Closed);
}

#[test]
fn a_flood_is_slowed_and_every_message_has_one_fate() {
    let event_loop = EventLoop::new();
    let io = IoThread::start(&event_loop.handle()).unwrap();
    let (link, _arrivals) = connect(&event_loop, &io, &Placement::Thread, 5000);
    link.send(Order::Flood).unwrap();
    let ledger = event_loop.run().ledger;
    let report = &io.shut_down(PATIENCE)[0];
    assert_eq!((ledger.ran, report.died_with_peer), (5000, 0));
    assert!(ledger.dropped < 1500, "{ledger:?}");
    assert_eq!(report.sent, ledger.ran + ledger.dropped + report.refused);
}

#[test]
fn a_peer_that_dies_is_reported_on_both_clocks() {
    let programs = ["false", "true"].map(|name| Placement::ProcessOf(name.into()));
    for clock in [Clock::Real, Clock::Virtual] {
        for placement in programs.iter().chain([&Placement::Thread]) {
            let event_loop = EventLoop::builder().clock(clock).build();
            let io = IoThread::start(&event_loop.handle()).unwrap();
            let (link, arrivals) = connect(&event_loop, &io, placement, 1);
            let _ = link.send(Order::Panic);
            event_loop.run();
            let Ok(Incoming::Gone(Departure::Died(cause))) = arrivals.recv() else { panic!() };
            let expected =
                if *placement == Placement::Thread { "as ordered" } else { "before it connected" };
            assert!(cause.contains(expected), "{cause}");
            assert_eq!(link.send(Order::Panic).unwrap_err().refusal, Refusal::Closed);
        }
    }
}

#[test]
fn virtual_time_waits_for_peers_and_ranks_their_answers() {
    let (event_loop, log) = (virtual_loop(), Log::default());
    let (main, hour) = (event_loop.handle(), Duration::from_secs(3600));
    let io = IoThread::start(&main).unwrap();
    let links = ["first", "second"].map(|name| {
        let (main, log) = (main.clone(), log.clone());
        let route = move |_, relay: &mut renderloop::ipc::Relay| {
            relay.post(&main, Spec::default(), log.task(name))
        };
        io.connect(Servant, &Placement::Thread, route).unwrap()
    });
    links.iter().rev().for_each(|link| link.send(Order::EchoAfter(2 * hour, bytes(0))).unwrap());
    event_loop.context().post_after(hour, Spec::default(), log.task("before"));
    event_loop.context().post_after(3 * hour, Spec::default(), log.task("after"));
    event_loop.run_to_completion();
    assert_eq!(log.lines(), ["before", "first", "second", "after"]);
}

#[test]
fn the_trace_follows_a_message_there_and_back() {
    let recording = Recording::default();
    let event_loop = EventLoop::builder().tracer(Tracer::new(recording.clone())).build();
    let io = IoThread::start(&event_loop.handle()).unwrap();
    let (link, _arrivals) = connect(&event_loop, &io, &Placement::Thread, 1);
    link.send(Order::EchoAfter(Duration::from_millis(1), bytes(1))).unwrap();
    event_loop.run();
    io.shut_down(PATIENCE);
    let events = recording.take().into_iter().map(|event| event.what);
    let steps: Vec<_> = events
        .filter(|it| matches!(it, What::Send { .. } | What::Relay { .. } | What::Post { .. }))
        .collect();
    let [
        What::Send { id: request, label, .. },
        What::Send { id: reply, cause, .. },
        What::Relay { id },
        What::Post { cause: relayed, .. },
        ..,
    ] = &steps[..]
    else {
        panic!("{steps:#?}");
    };
    assert_eq!(
        (&**label, *cause, id, *relayed),
        ("EchoAfter", Some(*request), reply, Some(*reply))
    );
}

const AN_HOUR: Duration = Duration::from_secs(3600);

#[test]
fn what_a_peer_was_to_send_later_is_withheld_by_name() {
    let event_loop = EventLoop::new();
    let io = IoThread::start(&event_loop.handle()).unwrap();
    let (link, _arrivals) = connect(&event_loop, &io, &Placement::Thread, 1);
    for delay in [AN_HOUR, AN_HOUR, Duration::ZERO] {
        link.send(Order::EchoAfter(delay, bytes(1))).unwrap();
    }
    event_loop.run();
    let report = &io.shut_down(PATIENCE)[0];
    assert_eq!(
        (report.sent, report.delivered, report.refused, report.died_with_peer),
        (3, 1, 2, 0)
    );
    assert_eq!(report.withheld, [("message".into(), 2)].into());
    assert_eq!((report.to_peer.sent, report.to_peer.handled, report.to_peer.lost.len()), (3, 3, 0));
}

#[test]
fn what_a_peer_did_not_live_to_handle_is_lost_by_name() {
    let event_loop = EventLoop::new();
    let io = IoThread::start(&event_loop.handle()).unwrap();
    let (link, _arrivals) = connect(&event_loop, &io, &Placement::Thread, 1);
    link.send(Order::EchoAfter(AN_HOUR, bytes(1))).unwrap();
    link.send(Order::Echo(bytes(1))).unwrap();
    link.send(Order::Sulk).unwrap();
    (0..2).for_each(|_| link.send(Order::Echo(bytes(1))).unwrap());
    // The echo may be here before the call that sent it has returned, so that call may be lost too.
    event_loop.run();
    link.kill();
    link.send(Order::Panic).unwrap_err();
    let report = &io.shut_down(PATIENCE)[0];
    assert_eq!((report.sent, report.delivered, report.died_with_peer), (2, 1, 1));
    let to_peer = &report.to_peer;
    assert_eq!((to_peer.sent, to_peer.refused, to_peer.lost.len()), (6, 1, 2));
    assert_eq!((to_peer.lost["Sulk"], to_peer.handled + to_peer.lost["Echo"]), (1, 4));
}
