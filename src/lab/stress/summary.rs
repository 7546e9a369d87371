//! The results as a table, and in words.

use super::{Results, Row};
use crate::view::table::Table;
use crate::view::units::{self, nanos};

/// Formats one of a row's figures.
type Cell = fn(&Row) -> String;

impl Row {
    /// The setting in words, but for the producers.
    pub(super) fn conditions(&self) -> String {
        let work = if self.work_ns == 0 { "no".to_owned() } else { nanos(self.work_ns) + " of" };
        let capacity = self.capacity.map_or("unbounded".to_owned(), |it| format!("capacity {it}"));
        format!("{} bytes, {work} work, {capacity}", self.payload)
    }

    fn is_rival_of(&self, other: &Self) -> bool {
        let setting = |row: &Self| (row.producers, row.payload, row.work_ns, row.capacity);
        setting(self) == setting(other)
    }
}

pub(super) fn producers(count: usize) -> String {
    format!("{count} producer{}", if count == 1 { "" } else { "s" })
}

impl Results {
    /// The rows that differ only in their queue.
    fn contests(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(Row::is_rival_of)
    }

    fn varies<T: PartialEq>(&self, value: impl Fn(&Row) -> T) -> bool {
        self.rows.windows(2).any(|pair| value(&pair[0]) != value(&pair[1]))
    }

    /// The main figures. A setting has a column only if it varies.
    pub fn table(&self) -> Table {
        let each = |cell: Cell| self.rows.iter().map(cell);
        let mut table = Table::default();
        table.words("queue", each(|row| row.queue.clone()));
        table.figures("producers", each(|row| row.producers.to_string()));
        let settings: [(_, Cell); 3] = [
            ("bytes", |row| row.payload.to_string()),
            ("work", |row| nanos(row.work_ns)),
            ("capacity", |row| or_dash(row.capacity.map(|it| it.to_string()))),
        ];
        for (heading, cell) in settings.into_iter().filter(|(_, cell)| self.varies(cell)) {
            table.figures(heading, each(cell));
        }
        table
            .words("pacing", each(|row| row.pacing.name().to_owned()))
            .figures(
                "adapter",
                each(|row| or_dash(row.adapter_ns.map(|it| nanos(it.round() as u64)))),
            )
            .figures("msg/s", each(|row| units::count(row.per_second)))
            .figures("spread", each(spread))
            .figures("p50", each(|row| nanos(row.latency_ns.p50)))
            .figures("p99", each(|row| nanos(row.latency_ns.p99)))
            .figures("input p99", each(|row| or_dash(row.input_wait_ns.map(|it| nanos(it.p99)))))
            .figures(
                "lock waits",
                each(|row| or_dash(row.lock_waits.map(|it| units::count(it as f64)))),
            )
            .figures("wakes", each(|row| units::count(row.wake_ups as f64)))
            .figures("batch", each(|row| units::count(row.mean_batch)))
            .figures("depth", each(|row| units::count(row.peak_depth as f64)))
            .figures("CPU", each(|row| nanos(row.cpu_ns)))
            .figures("fairness", each(|row| format!("{:.2}", row.fairness)));
        if self.rows.iter().any(|row| row.frames.is_some()) {
            table.figures("missed frames", each(missed_frames));
        }
        table
    }

    /// The faults, if any. Then for each setting what won and at what price, and what else the reader
    /// must know.
    pub fn verdict(&self) -> String {
        let name_conditions = self.varies(Row::conditions);
        let winners = self.contests().zip(&self.verdicts).filter_map(|(contest, verdict)| {
            let conditions = if name_conditions {
                format!(" ({})", contest[0].conditions())
            } else {
                String::new()
            };
            let words = verdict.words.as_ref()?;
            Some(format!("With {}{conditions}, {words}", producers(verdict.producers)))
        });
        let defects = self.defects.iter().map(ToString::to_string);
        let faults = self.rows.iter().filter(|row| !row.is_sound()).map(|row| {
            let Row { queue, lost, duplicated, reordered, .. } = row;
            format!("FAILED: {queue} with {} lost {lost}, duplicated {duplicated} and reordered {reordered} messages.", producers(row.producers))
        });
        let sound = (self.is_sound() && !self.rows.is_empty())
            .then(|| "No message was lost, duplicated or reordered.".to_owned());
        let stopped =
            (!self.complete).then(|| "Stopped early: only the finished runs are shown.".to_owned());
        let lines =
            defects.chain(faults).chain(winners).chain(self.crowding()).chain(sound).chain(stopped);
        lines.map(|line| line + "\n").collect()
    }

    fn crowding(&self) -> Option<String> {
        let threads = |row: &Row| row.producers + if row.via == "ipc" { 2 } else { 1 };
        let first = self
            .rows
            .iter()
            .filter(|row| threads(row) > self.cores)
            .map(|row| row.producers)
            .min()?;
        Some(format!(
            "From {} up, threads outnumber this machine's {} cores, so those rows also measure the system's scheduler.",
            producers(first),
            self.cores
        ))
    }
}

fn spread(row: &Row) -> String {
    format!("±{:.0}%", 50.0 * (row.per_second_max - row.per_second_min) / row.per_second.max(1e-9))
}

fn missed_frames(row: &Row) -> String {
    or_dash(row.missed_frames.zip(row.frames).map(|(missed, all)| format!("{missed} of {all}")))
}

fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| "-".to_owned())
}
