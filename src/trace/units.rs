//! Figures at a glance: three significant digits and a unit.

use std::time::Duration;

/// A duration such as `850 ns`, `12.3 µs` or `1.25 s`.
pub fn duration(duration: Duration) -> String {
    scaled(duration.as_nanos() as f64, &[" ns", " µs", " ms", " s"])
}

/// The same for a duration in nanoseconds.
#[cfg(feature = "lab")]
pub(crate) fn nanos(nanos: u64) -> String {
    duration(Duration::from_nanos(nanos))
}

/// A count or a rate such as `950`, `12.3k` or `87.1M`.
pub fn count(count: f64) -> String {
    scaled(count, &["", "k", "M", "G"])
}

/// A count with its noun, such as `1 task` or `2 tasks`.
#[cfg(feature = "lab")]
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn scaled(mut value: f64, units: &[&str; 4]) -> String {
    let mut step = 0;
    while value >= 999.5 && step + 1 < units.len() {
        value /= 1000.0;
        step += 1;
    }
    let is_whole = value.fract() == 0.0;
    let decimals = if is_whole || value >= 99.95 { 0 } else { 1 + usize::from(value < 9.995) };
    format!("{value:.decimals$}{}", units[step])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_makes_a_fourth_digit() {
        let counts = [0.0, 7.0, 999.0, 999.6, 9_996.0, 12_340.0, 99_960.0, 87.12e6].map(count);
        assert_eq!(counts, ["0", "7", "999", "1.00k", "10.0k", "12.3k", "100k", "87.1M"]);
        assert_eq!(duration(Duration::from_secs(7200)), "7200 s");
    }
}
