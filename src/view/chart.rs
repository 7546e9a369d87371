//! Line charts as inline SVG.

use std::fmt::{self, Display};

use super::html::Escaped;

const WIDTH: f64 = 380.0;
const HEIGHT: f64 = 250.0;
const LEFT: f64 = 56.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = HEIGHT - 42.0;
const COLOURS: usize = 6;

/// Lines over evenly spaced categories. It displays as a `<figure>`.
pub(crate) struct Chart {
    pub(crate) title: String,
    pub(crate) x_name: &'static str,
    pub(crate) categories: Vec<String>,
    pub(crate) scale: Scale,
    pub(crate) format: fn(f64) -> String,
    pub(crate) lines: Vec<Line>,
}

#[derive(Clone, Copy)]
pub(crate) enum Scale {
    /// From zero.
    Linear,
    Logarithmic,
}

pub(crate) struct Line {
    pub(crate) name: String,
    pub(crate) points: Vec<Point>,
}

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) category: usize,
    pub(crate) value: f64,
    /// The least and the greatest that was seen.
    pub(crate) range: (f64, f64),
}

impl Scale {
    fn position(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Logarithmic => value.max(1.0).log10(),
        }
    }

    /// At least two round values that enclose `low..=high`.
    fn ticks(self, low: f64, high: f64) -> Vec<f64> {
        match self {
            Self::Linear => {
                let decade = 10f64.powf((high.max(1.0) / 5.0).log10().floor());
                let step = [1.0, 2.0, 5.0]
                    .into_iter()
                    .find(|it| it * decade * 5.0 >= high)
                    .unwrap_or(10.0)
                    * decade;
                (0..=((high / step).ceil() as u32).max(1)).map(|n| f64::from(n) * step).collect()
            }
            Self::Logarithmic => {
                let first = self.position(low.min(high)).floor() as i32;
                (first..=(self.position(high).ceil() as i32).max(first + 1))
                    .map(|n| 10f64.powi(n))
                    .collect()
            }
        }
    }
}

impl Chart {
    fn x(&self, category: usize) -> f64 {
        LEFT + (RIGHT - LEFT) * (category as f64 + 0.5) / self.categories.len() as f64
    }

    fn draw_line(
        &self,
        f: &mut fmt::Formatter<'_>,
        line: &Line,
        y: impl Fn(f64) -> f64,
    ) -> fmt::Result {
        let corners =
            line.points.iter().map(|it| format!("{:.1},{:.1}", self.x(it.category), y(it.value)));
        write!(f, "<polyline points=\"{}\"/>", corners.collect::<Vec<_>>().join(" "))?;
        for &Point { category, value, range: (low, high) } in &line.points {
            let (x, hint) = (self.x(category), format!("{}: {}", line.name, (self.format)(value)));
            write!(f, "<path class=whisker d=\"M{x:.1} {:.1}V{:.1}\"/>", y(low), y(high))?;
            write!(
                f,
                "<circle cx={x:.1} cy={:.1} r=3.5><title>{}</title></circle>",
                y(value),
                Escaped(&hint)
            )?;
        }
        Ok(())
    }
}

impl Display for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.lines.iter().flat_map(|line| &line.points).map(|point| point.range);
        let (low, high) =
            ranges.fold((f64::MAX, 0.0), |(a, b), (low, high)| (low.min(a), high.max(b)));
        let ticks = self.scale.ticks(low, high);
        let [first, last] =
            [ticks[0], ticks[ticks.len() - 1]].map(|tick| self.scale.position(tick));
        let y =
            |value| BOTTOM - (BOTTOM - TOP) * (self.scale.position(value) - first) / (last - first);

        write!(f, "<figure><figcaption>{}</figcaption>", Escaped(&self.title))?;
        write!(
            f,
            "<svg role=img aria-label=\"{}\" viewBox=\"0 0 {WIDTH} {HEIGHT}\">",
            Escaped(&self.title)
        )?;
        for &tick in &ticks {
            write!(f, "<path class=grid d=\"M{LEFT} {:.1}H{RIGHT}\"/>", y(tick))?;
            write!(
                f,
                "<text x={} y={:.1} text-anchor=end>{}</text>",
                LEFT - 6.0,
                y(tick) + 4.0,
                (self.format)(tick)
            )?;
        }
        for (category, name) in self.categories.iter().enumerate() {
            write!(
                f,
                "<text x={:.1} y={} text-anchor=middle>{}</text>",
                self.x(category),
                BOTTOM + 18.0,
                Escaped(name)
            )?;
        }
        write!(
            f,
            "<text x={} y={} text-anchor=middle>{}</text>",
            (LEFT + RIGHT) / 2.0,
            HEIGHT - 6.0,
            self.x_name
        )?;
        for (index, line) in self.lines.iter().enumerate() {
            write!(f, "<g class=series-{}>", index % COLOURS)?;
            self.draw_line(f, line, y)?;
            f.write_str("</g>")?;
        }
        f.write_str("</svg><div class=legend>")?;
        for (index, line) in self.lines.iter().enumerate() {
            write!(f, "<span class=series-{}>● {}</span>", index % COLOURS, Escaped(&line.name))?;
        }
        f.write_str("</div></figure>")
    }
}
