//! The results as a page, with each thread's way out on a timeline.

use std::fmt::Write;
use std::time::Duration;

use super::audit::WayOut;
use super::{Results, Row};
use crate::view::html::{self, Escaped};
use crate::view::units;

const WIDTH: f64 = 380.0;
const LEFT: f64 = 92.0;
const RIGHT: f64 = WIDTH - 4.0;
const LANE: usize = 20;
const LANES: usize = 4;

const KEY: &str = "Each timeline is one real trial, from the quit until every thread is joined, on a \
    scale of its own. A thread with no bar had ended before the quit. Point at a bar for its length. \
    The trials of a whole browser are only in the ledger.";

/// What a thread does on its way out. Its place here picks its colour.
#[derive(Clone, Copy)]
enum Step {
    Noticing,
    LastTasks,
    Dropping,
    Refusing,
    Sending,
    Leaving,
}

const STEP_NAMES: [&str; 6] = [
    "wakes, or ends its task",
    "runs the last tasks",
    "drops the rest, is joined",
    "turns messages away",
    "goes on, and is refused",
    "closes the link, is joined",
];

/// A thread's name, and when each of its steps ends.
type Lane = (&'static str, Vec<(Step, Duration)>);

impl WayOut {
    fn lanes(&self) -> [Lane; LANES] {
        let main = vec![
            (Step::Noticing, self.last_tasks_began),
            (Step::LastTasks, self.last_tasks_ended),
            (Step::Dropping, self.main_joined),
        ];
        let peer = vec![
            (Step::Sending, self.main_joined.min(self.peer_gone)),
            (Step::Leaving, self.peer_gone),
        ];
        let io = vec![(Step::Refusing, self.main_joined), (Step::Leaving, self.io_joined)];
        let poster = vec![(Step::Sending, self.poster_ended)];
        [("renderer-main", main), ("poster", poster), ("peer", peer), ("renderer-io", io)]
    }

    fn to_svg(self, title: &str) -> String {
        let whole = self.all_joined.max(Duration::from_nanos(1));
        let x = |time: Duration| LEFT + (RIGHT - LEFT) * time.div_duration_f64(whole);
        let (bottom, length) = (LANES * LANE, units::duration(whole));
        let mut svg = format!(
            "<svg viewBox='0 0 {WIDTH} {}' role=img aria-label='{title}: {length}'>\
             <path class=grid d='M{LEFT} 0V{bottom}H{RIGHT}V0' fill=none />\
             <g transform='translate(0 {})'><text>{title}</text><text x={LEFT}>quit</text>\
             <text x={RIGHT} text-anchor=end>{length}</text></g>",
            bottom + 24,
            bottom + 14,
        );
        for (index, (thread, steps)) in self.lanes().into_iter().enumerate() {
            let (top, mut start) = (index * LANE + 3, Duration::ZERO);
            let _ = write!(svg, "<text y={}>{thread}</text>", top + 11);
            for (step, end) in steps {
                let (left, colour, end) = (x(start), step as usize, end.max(start));
                let _ = write!(
                    svg,
                    "<rect class=series-{colour} fill=currentColor x={left:.1} y={top} width={:.1} \
                     height=14><title>{}: {}</title></rect>",
                    x(end) - left,
                    STEP_NAMES[colour],
                    units::duration(end - start),
                );
                start = end;
            }
        }
        svg + "</svg>"
    }
}

fn figure(row: &Row) -> Option<String> {
    let [typical, slowest] = row.ways_out?;
    let (typical, slowest) = (typical.to_svg("typical"), slowest.to_svg("slowest"));
    Some(format!("<figure><figcaption>{}</figcaption>{typical}{slowest}</figure>", row.fault))
}

impl Results {
    /// One self-contained page.
    pub fn to_html(&self) -> String {
        let mut body: String =
            self.verdict().lines().map(|line| format!("<p>{}</p>", Escaped(line))).collect();
        body += &format!("<p class=note>{KEY}</p>");
        let entry = |(colour, name)| format!("<span class=series-{colour}>■ {name}</span>");
        let legend: String = STEP_NAMES.iter().enumerate().map(entry).collect();
        for rows in self.rows.chunk_by(|a, b| (&a.queue, a.policy) == (&b.queue, b.policy)) {
            let Row { queue, policy, peers, .. } = &rows[0];
            let figures: String = rows.iter().filter_map(figure).collect();
            body += &format!(
                "<h2>{policy}, with the {} queue and {peers}</h2><p class=legend>{legend}</p>\
                 <div class=charts>{figures}</div>",
                Escaped(queue)
            );
        }
        body += &format!("<h2>The ledger</h2>{}", self.table().to_html());
        html::page("Each thread's way out", &body)
    }
}
