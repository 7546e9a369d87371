//! Durations as people write them, in input files, routes and options.

use std::time::Duration;

/// Far from overflowing any clock, and longer than anyone waits.
const LONGEST: Duration = Duration::from_secs(366 * 24 * 60 * 60);

/// Why a text is not a duration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DurationError {
    /// It is not a number with a unit.
    #[error("`{0:.80}` is not a time; write a number and a unit, such as 250ms, 1.5s or 2min")]
    Malformed(String),
    /// It is longer than a year.
    #[error("`{0:.80}` is longer than the limit of a year")]
    TooLong(String),
}

/// Reads a duration such as `250ms`, `1.5 s` or `2MIN`.
///
/// ```
/// # use std::time::Duration;
/// assert_eq!(renderloop::peers::parse_duration("1.5s"), Ok(Duration::from_millis(1500)));
/// ```
pub fn parse_duration(text: &str) -> Result<Duration, DurationError> {
    let lowercase = text.to_lowercase();
    let is_too_long = |text: &str| humantime::parse_duration(text).is_ok_and(|it| it > LONGEST);
    // humantime panics on a sum that just overflows, so no part may come near that.
    let is_one_part = |a: &u8, b: &u8| !a.is_ascii_alphabetic() || b.is_ascii_alphabetic();
    let mut parts = lowercase.as_bytes().chunk_by(is_one_part).flat_map(str::from_utf8);
    if parts.any(is_too_long) || is_too_long(&lowercase) {
        return Err(DurationError::TooLong(text.to_owned()));
    }
    humantime::parse_duration(&lowercase).map_err(|_| DurationError::Malformed(text.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_past_the_limit_is_refused_however_it_is_made() {
        for text in ["200days 200days", "18446744073709551615s 999999999ns 1ns"] {
            assert_eq!(parse_duration(text), Err(DurationError::TooLong(text.into())));
        }
        assert_eq!(parse_duration("1min 500MS"), Ok(Duration::from_millis(60_500)));
    }
}
