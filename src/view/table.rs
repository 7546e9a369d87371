//! A table for the terminal or a page.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::html::Escaped;

/// Rows of text under headings. It displays as aligned columns.
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<Column>,
}

#[derive(Clone, Debug)]
struct Column {
    /// The heading, then a cell for each row.
    cells: Vec<String>,
    is_figure: bool,
}

impl Table {
    /// Adds a column of words, aligned to the left.
    pub fn words(&mut self, heading: &str, cells: impl IntoIterator<Item = String>) -> &mut Self {
        self.column(heading, cells, false)
    }

    /// Adds a column of figures, aligned to the right.
    pub fn figures(&mut self, heading: &str, cells: impl IntoIterator<Item = String>) -> &mut Self {
        self.column(heading, cells, true)
    }

    fn column(
        &mut self,
        heading: &str,
        cells: impl IntoIterator<Item = String>,
        is_figure: bool,
    ) -> &mut Self {
        self.columns.push(Column {
            cells: [heading.to_owned()].into_iter().chain(cells).collect(),
            is_figure,
        });
        self
    }

    /// Each line's cells, with their columns.
    fn lines(&self) -> impl Iterator<Item = impl Iterator<Item = (&Column, &str)>> {
        let height = self.columns.iter().map(|column| column.cells.len()).max().unwrap_or(0);
        (0..height).map(|line| {
            self.columns.iter().map(move |it| (it, it.cells.get(line).map_or("", String::as_str)))
        })
    }

    pub(crate) fn to_html(&self) -> String {
        let mut html = String::from("<div class=scroll><table>");
        for (number, line) in self.lines().enumerate() {
            let tag = if number == 0 { "th" } else { "td" };
            html.push_str("<tr>");
            for (column, cell) in line {
                let class = if column.is_figure { " class=figure" } else { "" };
                let _ = write!(html, "<{tag}{class}>{}</{tag}>", Escaped(cell));
            }
        }
        html + "</table></div>"
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest =
            |column: &Column| column.cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
        let widths: Vec<_> = self.columns.iter().map(widest).collect();
        for line in self.lines() {
            let cells = line.zip(&widths).map(|((column, cell), width)| {
                let gap = " ".repeat(width - cell.width());
                if column.is_figure { gap + cell } else { format!("{cell}{gap}") }
            });
            writeln!(f, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}
