//! The checks. Each runs as the consumer of a fresh queue.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};
use std::{hint, thread};

use parking_lot::Mutex;

use super::subject::{Stop, Subject};
use super::{Numbered, Rule};

/// The smallest bound, and one that a ring buffer need not round up.
const CAPACITIES: [Option<NonZeroUsize>; 2] = [NonZeroUsize::new(1), NonZeroUsize::new(4)];
/// Either way, there is room for what the step-by-step checks push.
const ROOMY: [Option<NonZeroUsize>; 2] = [None, CAPACITIES[1]];
/// A push that has not returned after this long is taken to be waiting for room.
const WAITING: Duration = Duration::from_millis(5);
/// The race with a sleep is run for this long, and at least this often.
const RACE_TIME: Duration = Duration::from_millis(20);
const FEWEST_RACES: u32 = 16;

pub(super) type Run<T> = fn(&Subject<T>) -> Result<(), Stop>;

pub(super) struct Check<T> {
    pub(super) rule: Rule,
    pub(super) capacity: Option<NonZeroUsize>,
    /// Completes "it hung while".
    pub(super) action: &'static str,
    pub(super) run: Run<T>,
}

pub(super) fn all<T: Numbered>() -> impl Iterator<Item = Check<T>> {
    let checks: [(_, _, _, Run<T>); 9] = [
        (Rule::Order, ROOMY, "one thread pushed and took", order),
        (Rule::Order, ROOMY, "several threads pushed", order_across_threads),
        (Rule::WakeUps, ROOMY, "one thread pushed and prepared to sleep", wake_ups),
        (Rule::WakeUps, ROOMY, "a push raced with a sleep", push_races_with_sleep),
        (Rule::Close, ROOMY, "it was closed", close),
        (Rule::Close, ROOMY, "pushes raced with a close", pushes_race_with_close),
        (Rule::Capacity, CAPACITIES, "it was filled, and then emptied", take_makes_room),
        (Rule::Capacity, CAPACITIES, "a sleeper was sent more than fits", batch_waits_for_room),
        (Rule::Capacity, CAPACITIES, "it was filled, and then closed", close_ends_the_wait),
    ];
    checks.into_iter().flat_map(|(rule, capacities, action, run)| {
        capacities.map(|capacity| Check { rule, capacity, action, run })
    })
}

fn require(holds: bool, otherwise: &str) -> Result<(), Stop> {
    if holds { Ok(()) } else { Err(Stop::Wrong(otherwise.to_owned())) }
}

fn require_first(count: u32, taken: &[u32]) -> Result<(), Stop> {
    let found = taken.len();
    require(found == count as usize, &format!("{count} messages went in, and {found} came out"))?;
    require(taken.iter().copied().eq(0..count), "messages came out in the wrong order")
}

fn accept<T: Numbered>(subject: &Subject<T>, number: u32) -> Result<(), Stop> {
    require(subject.push(number).is_ok(), "an open queue refused a push")
}

fn order<T: Numbered>(subject: &Subject<T>) -> Result<(), Stop> {
    require(subject.queue.is_empty(), "`is_empty` was false for a new queue")?;
    accept(subject, 1)?;
    require(subject.push_all(2..4).is_empty(), "an open queue refused a `push_all`")?;
    require(!subject.queue.is_empty(), "`is_empty` was true after a push")?;
    accept(subject, 4)?;
    // A take adds to what the batch holds.
    let mut batch = VecDeque::from([T::with_number(0)]);
    subject.queue.take(&mut batch);
    require_first(5, &batch.iter().map(T::number).collect::<Vec<_>>())?;
    require(subject.queue.is_empty(), "`is_empty` was false after a take")
}

fn order_across_threads<T: Numbered>(subject: &Subject<T>) -> Result<(), Stop> {
    const PRODUCERS: u32 = 3;
    let each = if subject.capacity.is_some() { 20 } else { 1000 };
    let next = Arc::new(Mutex::new(0));
    let spawn = |_| {
        let next = next.clone();
        subject.spawn(move |subject| {
            (0..each).try_for_each(|_| {
                // Under the lock, each push returns before the next begins.
                let mut next = next.lock();
                *next += 1;
                accept(subject, *next - 1)
            })
        })
    };
    let producers = (0..PRODUCERS).map(spawn).collect::<Result<Vec<_>, _>>()?;
    let taken = subject.take_from(&producers)?;
    producers.into_iter().try_for_each(|producer| producer.join()?)?;
    require_first(PRODUCERS * each, &taken)
}

fn wake_ups<T: Numbered>(subject: &Subject<T>) -> Result<(), Stop> {
    let pushes: [fn(&Subject<T>); 2] = [|it| _ = it.push(0), |it| _ = it.push_all(0..1)];
    for push in pushes {
        require(subject.queue.prepare_to_sleep(), "`prepare_to_sleep` was false when empty")?;
        push(subject);
        require(subject.wake_ups.swap(0, SeqCst) > 0, "a push did not wake the sleeping consumer")?;
        push(subject);
        require(subject.wake_ups.load(SeqCst) == 0, "two pushes woke the consumer from one sleep")?;
        require(
            !subject.queue.prepare_to_sleep(),
            "`prepare_to_sleep` let the consumer sleep while a message waited",
        )?;
        subject.take();
    }
    Ok(())
}

/// Nobody really sleeps. Both sides' answers are compared afterwards, so a lost wake-up is no hang.
fn push_races_with_sleep<T: Numbered>(subject: &Subject<T>) -> Result<(), Stop> {
    const OVER: u32 = u32::MAX;
    let [begun, pushed] = [(); 2].map(|()| Arc::new(AtomicU32::new(0)));
    let producer = subject.spawn({
        let (begun, pushed) = (begun.clone(), pushed.clone());
        move |subject| {
            for race in 1.. {
                subject.wait_until(|| begun.load(SeqCst) >= race)?;
                if begun.load(SeqCst) == OVER {
                    break;
                }
                let _ = subject.push(race);
                pushed.store(race, SeqCst);
            }
            Ok(())
        }
    })?;
    let start = Instant::now();
    for race in (1..).take_while(|&race| race <= FEWEST_RACES || start.elapsed() < RACE_TIME) {
        begun.store(race, SeqCst);
        // A changing delay moves the decision across the push.
        (0..race % 32).for_each(|_| hint::spin_loop());
        let sleeps = subject.queue.prepare_to_sleep();
        subject.wait_until(|| pushed.load(SeqCst) == race || producer.is_finished())?;
        if producer.is_finished() {
            break;
        }
        require(
            subject.wake_ups.swap(0, SeqCst) > 0 || !sleeps,
            "a push raced with `prepare_to_sleep`, and neither saw the other",
        )?;
        subject.take();
    }
    begun.store(OVER, SeqCst);
    producer.join()?
}

fn close<T: Numbered>(subject: &Subject<T>) -> Result<(), Stop> {
    accept(subject, 0)?;
    subject.queue.close();
    require(subject.push(1) == Err(1), "a closed queue did not hand a push back")?;
    require(subject.push_all(2..4) == [2, 3], "a closed queue did not hand a `push_all` back")?;
    subject.queue.close();
    require_first(1, &subject.take())
}

fn pushes_race_with_close<T: Numbered>(subject: &Subject<T>) -> Result<(), Stop> {
    let push_until_refused =
        |it: &Subject<T>| (0..100_000).take_while(|&number| it.push(number).is_ok()).count();
    let producers = [subject.spawn(push_until_refused)?, subject.spawn(push_until_refused)?];
    let mut taken = subject.take().len();
    subject.queue.close();
    taken += subject.take().len();
    let accepted = producers.into_iter().map(|it| it.join()).sum::<Result<usize, _>>()?;
    require(
        accepted == taken,
        &format!("{accepted} pushes were accepted, and {taken} had come out after the close"),
    )
}

/// Returns the capacity.
fn fill<T: Numbered>(subject: &Subject<T>) -> Result<u32, Stop> {
    let capacity = subject.capacity.map_or(0, NonZeroUsize::get) as u32;
    (0..capacity).try_for_each(|number| accept(subject, number))?;
    Ok(capacity)
}

fn require_waiting(is_finished: impl Fn() -> bool) -> Result<(), Stop> {
    thread::sleep(WAITING);
    require(!is_finished(), "a push to a full queue did not wait for room")
}

fn take_makes_room<T: Numbered>(subject: &Subject<T>) -> Result<(), Stop> {
    let capacity = fill(subject)?;
    let producer = [subject.spawn(move |it| it.push(capacity))?];
    require_waiting(|| producer[0].is_finished())?;
    require_first(capacity + 1, &subject.take_from(&producer)?)?;
    require(
        subject.queue.capacity().is_none_or(|told| Some(told) == subject.capacity),
        "`capacity` is not the one that it was made with",
    )
}

fn batch_waits_for_room<T: Numbered>(subject: &Subject<T>) -> Result<(), Stop> {
    const BATCH: u32 = 12;
    let sleeps = subject.queue.prepare_to_sleep();
    let producer = [subject.spawn(|it| it.push_all(0..BATCH))?];
    require_waiting(|| producer[0].is_finished())?;
    // The producer must wake the consumer before it waits for it.
    subject.wait_until(|| !sleeps || subject.wake_ups.load(SeqCst) > 0)?;
    require_first(BATCH, &subject.take_from(&producer)?)
}

fn close_ends_the_wait<T: Numbered>(subject: &Subject<T>) -> Result<(), Stop> {
    let capacity = fill(subject)?;
    let producer = subject.spawn(move |it| it.push(capacity))?;
    require_waiting(|| producer.is_finished())?;
    subject.queue.close();
    let was_accepted = producer.join()?.is_ok();
    require_first(capacity + u32::from(was_accepted), &subject.take())
}
