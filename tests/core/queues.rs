use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread;

use renderloop::queue::{Closed, Consumer, Inbox, QueueKind};

fn each_inbox<T: Send + 'static>(check: impl Fn(Inbox<T>)) {
    for kind in QueueKind::ALL {
        for capacity in [None, NonZeroUsize::new(3)] {
            println!("{kind} with capacity {capacity:?}");
            check(Inbox::from_boxed(kind.build(capacity)));
        }
    }
}

fn receive<T>(inbox: &Inbox<T>, count: usize) -> VecDeque<T> {
    let mut received = VecDeque::new();
    while received.len() < count {
        inbox.wait(None);
        inbox.take(&mut received);
    }
    received
}

#[test]
fn a_post_that_returned_is_taken_before_one_that_began_later_on_another_thread() {
    each_inbox(|inbox| {
        let next = Mutex::new(0..);
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..100 {
                        let mut next = next.lock().unwrap();
                        inbox.post(next.next().unwrap()).unwrap();
                    }
                });
            }
            assert!(receive(&inbox, 400).into_iter().eq(0..400));
        });
    });
}

#[test]
fn a_batch_larger_than_the_capacity_arrives_whole() {
    each_inbox(|inbox| {
        thread::scope(|scope| {
            scope.spawn(|| inbox.post_all(&mut (0..20).collect()));
            assert!(receive(&inbox, 20).into_iter().eq(0..20));
        });
    });
}

#[test]
fn a_closed_queue_hands_messages_back_and_keeps_what_it_accepted() {
    each_inbox(|inbox| {
        inbox.post(1).unwrap();
        inbox.close();
        assert_eq!(inbox.post(2), Err(Closed(2)));
        let mut refused = VecDeque::from([3, 4]);
        inbox.post_all(&mut refused);
        assert_eq!(refused, [3, 4]);
        assert_eq!(receive(&inbox, 1), [1]);
    });
}

#[test]
fn every_post_that_races_with_a_close_is_either_refused_or_taken() {
    each_inbox(|inbox| {
        thread::scope(|scope| {
            let post_until_refused = || (0..20_000).take_while(|_| inbox.post(()).is_ok()).count();
            let producers = [(); 3].map(|()| scope.spawn(post_until_refused));
            let mut taken = receive(&inbox, 10);
            inbox.close();
            inbox.take(&mut taken);
            assert_eq!(producers.map(|it| it.join().unwrap()).iter().sum::<usize>(), taken.len());
        });
    });
}

#[test]
fn only_the_first_push_after_a_decision_to_sleep_wakes() {
    for kind in QueueKind::ALL {
        let queue = kind.build(None);
        assert_eq!(queue.push(1), Ok(Consumer::Awake));
        queue.take(&mut VecDeque::new());
        assert!(queue.prepare_to_sleep());
        assert_eq!(queue.push(2), Ok(Consumer::Asleep));
        assert_eq!(queue.push(3), Ok(Consumer::Awake));
        assert!(!queue.prepare_to_sleep());
    }
}
