//! The threads that took part in a trace, and what sort each is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Thread;
use crate::trace::{Event, Kind, LaneId, What};

/// The threads that did anything, in the order of their lanes, and each lane's place in that list.
pub(super) fn meet(events: &[Event]) -> (Vec<Thread>, FxHashMap<LaneId, usize>) {
    let (mut lanes, mut active) = (Vec::new(), FxHashSet::default());
    for Event { lane, what, .. } in events {
        match what {
            What::Lane { name, pid } => lanes.push((*lane, name, *pid)),
            What::Post { to, .. } => active.extend([*lane, *to]),
            What::Untimed => {}
            _ => _ = active.insert(*lane),
        }
    }
    lanes.retain(|(lane, ..)| active.contains(lane));
    lanes.sort();
    let numbers = lanes.iter().enumerate().map(|(number, (lane, ..))| (*lane, number)).collect();
    let mut threads: Vec<_> = (lanes.into_iter())
        .map(|(_, name, pid)| Thread {
            name: name.clone(),
            title: name.clone(),
            pid,
            has_loop: false,
            has_phases: false,
            has_script: false,
            is_timed: true,
        })
        .collect();
    events.iter().for_each(|event| _ = characterise(&mut threads, &numbers, event));
    tell_namesakes_apart(&mut threads);
    (threads, numbers)
}

fn characterise(
    threads: &mut [Thread],
    numbers: &FxHashMap<LaneId, usize>,
    event: &Event,
) -> Option<()> {
    let lane = if let What::Post { to, .. } = event.what { to } else { event.lane };
    let thread = &mut threads[*numbers.get(&lane)?];
    match event.what {
        What::Post { kind, .. } => {
            thread.has_loop = true;
            thread.has_script |= matches!(kind, Kind::Script | Kind::Parse);
        }
        What::Phase { .. } => (thread.has_loop, thread.has_phases) = (true, true),
        What::Untimed => thread.is_timed = false,
        _ => {}
    }
    Some(())
}

fn tell_namesakes_apart(threads: &mut [Thread]) {
    let mut processes = FxHashMap::<_, FxHashSet<u32>>::default();
    for thread in &*threads {
        processes.entry(thread.name.clone()).or_default().insert(thread.pid);
    }
    for thread in threads.iter_mut().filter(|thread| processes[&thread.name].len() > 1) {
        thread.title = format!("{} [pid {}]", thread.name, thread.pid).into();
    }
}

/// For each thread, the main loop nearest to it: the first of its own process that runs a script, or else the first
/// of any process, or else any loop.
pub(super) fn mains(threads: &[Thread]) -> Vec<usize> {
    let mut by_process = FxHashMap::default();
    for (number, thread) in threads.iter().enumerate().filter(|(_, it)| it.has_script) {
        by_process.entry(thread.pid).or_insert(number);
    }
    let first = |is_fit: fn(&Thread) -> bool| threads.iter().position(is_fit);
    let overall = first(|it| it.has_script).or_else(|| first(|it| it.has_loop)).unwrap_or(0);
    threads.iter().map(|thread| by_process.get(&thread.pid).copied().unwrap_or(overall)).collect()
}
