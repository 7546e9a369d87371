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
    match humantime::parse_duration(&text.to_lowercase()) {
        Ok(duration) if duration <= LONGEST => Ok(duration),
        Ok(_) => Err(DurationError::TooLong(text.to_owned())),
        Err(_) => Err(DurationError::Malformed(text.to_owned())),
    }
}
