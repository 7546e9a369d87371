//! Running rivals in turns, and printing how they compare.

use std::time::Duration;

const ROUNDS: usize = 5;

/// A name, and something that does the work once and says how long it took. Ours comes first.
pub type Entrant<'a> = (&'static str, &'a dyn Fn() -> Duration);

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// Each entrant's median. They take turns, so that the machine's moods fall on all alike.
pub fn medians(entrants: &[Entrant]) -> Vec<Duration> {
    let mut times = vec![Vec::new(); entrants.len()];
    for _ in 0..ROUNDS {
        entrants.iter().zip(&mut times).for_each(|((_, work), times)| times.push(work()));
    }
    times.into_iter().map(median).collect()
}

/// Prints a line of rates. Returns how many times as fast as the best rival ours was.
pub fn compare_rates(title: &str, count: usize, entrants: &[Entrant]) -> f64 {
    compare(title, entrants, |time| format!("{:.2} M/s", count as f64 / time.as_secs_f64() / 1e6))
}

/// Prints a line of times.
pub fn compare_times(title: &str, entrants: &[Entrant]) {
    compare(title, entrants, |time| format!("{time:.1?}"));
}

fn compare(title: &str, entrants: &[Entrant], show: impl Fn(Duration) -> String) -> f64 {
    let times = medians(entrants);
    let cells =
        entrants.iter().zip(&times).map(|((name, _), time)| format!("{name} {}", show(*time)));
    let ratio = times[1..].iter().min().map_or(1.0, |best| best.div_duration_f64(times[0]));
    println!("{title}: {}; {ratio:.2}× the best rival", cells.collect::<Vec<_>>().join(", "));
    ratio
}
