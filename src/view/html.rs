//! The frame of a lab's self-contained page.

use std::fmt::{self, Display, Write};

/// Text that stays text inside an element or a quoted attribute.
pub(crate) struct Escaped<'a>(pub(crate) &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(c)),
            _ => f.write_char(c),
        })
    }
}

/// A page without scripts or outside resources. `body` is markup.
pub(crate) fn page(title: &str, body: &str) -> String {
    let (title, style) = (Escaped(title), include_str!("lab.css"));
    format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8>\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\
         <title>{title}</title><style>{style}</style><main><h1>{title}</h1>{body}</main></html>\n"
    )
}
