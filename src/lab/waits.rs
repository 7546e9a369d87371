//! How the labs count waits: in an HDR histogram of nanoseconds.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

/// A distribution of waits, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Percentiles {
    /// The median.
    pub p50: u64,
    /// One in a hundred waited longer.
    pub p99: u64,
    /// One in a thousand waited longer.
    pub p999: u64,
    /// The longest.
    pub max: u64,
}

impl From<&Histogram<u64>> for Percentiles {
    fn from(histogram: &Histogram<u64>) -> Self {
        let [p50, p99, p999, max] =
            [0.5, 0.99, 0.999, 1.0].map(|it| histogram.value_at_quantile(it));
        Self { p50, p99, p999, max }
    }
}

pub(super) fn histogram() -> Histogram<u64> {
    Histogram::new(3).expect("three digits is a valid precision")
}

pub(super) fn record(histogram: &mut Histogram<u64>, duration: Duration) {
    // It grows as needed, so it has room for any duration that can occur.
    let _ = histogram.record(duration.as_nanos() as u64);
}
