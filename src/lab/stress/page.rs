//! The results as a page, with scaling curves and latency distributions.

use super::results::QUANTILES;
use super::summary::producers;
use super::{Results, Row};
use crate::view::chart::{Chart, Line, Point, Scale};
use crate::view::html::{self, Escaped};
use crate::view::units::{self, nanos};

const KEY: &str = "Throughput is that of the median run; whiskers reach the slowest and the fastest. \
    Latency runs from a post to the start of its task. In a flood it mostly measures how far the \
    producers get ahead, so a fixed rate says more about responsiveness. Fairness is 1 when all \
    producers advance evenly.";

impl Results {
    /// One self-contained page.
    pub fn to_html(&self) -> String {
        let mut body: String =
            self.verdict().lines().map(|line| format!("<p>{}</p>", Escaped(line))).collect();
        for sweep in self.rows.chunk_by(|a, b| a.conditions() == b.conditions()) {
            let heading =
                format!("{}; {} ({})", sweep[0].conditions(), sweep[0].via, sweep[0].peers);
            let contests = sweep.chunk_by(|a, b| a.producers == b.producers);
            let charts = scaling_charts(sweep).into_iter().chain(contests.map(latency_chart));
            let charts: String = charts.map(|chart| chart.to_string()).collect();
            body += &format!("<h2>{}</h2><div class=charts>{charts}</div>", Escaped(&heading));
        }
        body += &format!("<h2>All figures</h2>{}<p class=note>{KEY}</p>", self.table().to_html());
        html::page("Queues under contention", &body)
    }
}

fn exactly(value: f64) -> (f64, (f64, f64)) {
    (value, (value, value))
}

fn scaling_charts(sweep: &[Row]) -> [Chart; 3] {
    let throughput = |row: &Row| Some((row.per_second, (row.per_second_min, row.per_second_max)));
    let cpu = |row: &Row| Some(exactly(row.cpu_ns as f64 / row.received.max(1) as f64));
    let input = |row: &Row| row.input_wait_ns.map(|it| exactly(it.p99 as f64));
    [
        scaling_chart(sweep, "Messages a second", Scale::Linear, units::count, throughput),
        scaling_chart(sweep, "CPU time for a message", Scale::Linear, as_nanos, cpu),
        scaling_chart(sweep, "An input task's wait, p99", Scale::Logarithmic, as_nanos, input),
    ]
}

fn as_nanos(value: f64) -> String {
    nanos(value as u64)
}

fn scaling_chart(
    sweep: &[Row],
    title: &str,
    scale: Scale,
    format: fn(f64) -> String,
    measure: impl Fn(&Row) -> Option<(f64, (f64, f64))>,
) -> Chart {
    let contests: Vec<_> = sweep.chunk_by(|a, b| a.producers == b.producers).collect();
    let line = |(place, row): (usize, &Row)| {
        let points = contests.iter().enumerate().filter_map(|(category, contest)| {
            // A contest that was called off may lack some of the queues.
            let is_same = |it: &&Row| it.queue == row.queue;
            let row =
                contest.get(place).filter(is_same).or_else(|| contest.iter().find(is_same))?;
            let (value, range) = measure(row)?;
            Some(Point { category, value, range })
        });
        Line { name: row.queue.clone(), points: points.collect() }
    };
    let categories = contests.iter().map(|contest| contest[0].producers.to_string()).collect();
    let lines = contests[0].iter().enumerate().map(line).collect();
    Chart { title: title.to_owned(), x_name: "producers", categories, scale, format, lines }
}

fn latency_chart(contest: &[Row]) -> Chart {
    let line = |row: &Row| {
        let points = row.latency_curve.iter().enumerate().map(|(category, &latency)| {
            let (value, range) = exactly(latency as f64);
            Point { category, value, range }
        });
        Line { name: row.queue.clone(), points: points.collect() }
    };
    Chart {
        title: format!("Latency with {}", producers(contest[0].producers)),
        x_name: "percentile",
        categories: QUANTILES
            .iter()
            .map(|quantile| ((1000.0 * quantile).round() / 10.0).to_string())
            .collect(),
        scale: Scale::Logarithmic,
        format: as_nanos,
        lines: contest.iter().map(line).collect(),
    }
}
