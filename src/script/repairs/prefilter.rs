//! A quick look at a text, which spares most scripts a second parse.
//!
//! Each construct that is [rewritten](super::rewrite) has a keyword with a telling token after it. A keyword has only
//! one spelling, so a search finds them all. It also finds words in strings and comments, which only costs the parse.

use super::Dialect;

/// If this is false, the text has nothing that is rewritten, and no async generator.
pub(super) fn may_need_repair(text: &str, dialect: Dialect) -> bool {
    let has = |keyword, token| rests(text, keyword).any(|rest| may_start_with(rest, token));
    let has_repaired_await =
        || dialect == Dialect::Node10 || has("for", "await") || has("await", "using");
    text.contains("await") && has_repaired_await()
        || text.contains("async") && (has("async", "*") || has("function", "*"))
        || has("import", "(")
        || rests(text, "continue").any(|rest| !rest.starts_with([';', '}']))
        || !text.is_ascii() && text.contains(is_wide_space)
}

/// What follows each `keyword` and the white space after it.
fn rests<'t>(text: &'t str, keyword: &'t str) -> impl Iterator<Item = &'t str> {
    text.match_indices(keyword).map(|(at, word)| text[at + word.len()..].trim_start())
}

/// Any token may come after a comment.
fn may_start_with(text: &str, token: &str) -> bool {
    [token, "/*", "//", "<!--", "-->"].iter().any(|start| text.starts_with(start))
}

/// White space or a line break beyond ASCII. The parser would also take U+0085 and U+200B for one.
pub(super) fn is_wide_space(c: char) -> bool {
    !c.is_ascii() && c != '\u{85}' && (c.is_whitespace() || c == '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyday_code_is_not_parsed_twice() {
        let text = "import a from 'a'; async function f() { for (;;) { await (a); continue; } }";
        assert!(!may_need_repair(text, Dialect::Chromium));
        assert!(may_need_repair(text, Dialect::Node10));
    }

    #[test]
    fn a_construct_is_found_whatever_separates_its_tokens() {
        let constructs = [
            "for~await (a of b);",
            "await~using a = b",
            "async~function~*f() {}",
            "({ async~*f() {} })",
            "import~('a')",
            "a: b: for (;;) continue~a",
        ];
        for construct in constructs {
            for space in [" ", "\t\u{b}\u{c}", "\u{feff}", "/**/", " // \n", "<!--\n", "\n-->\n"] {
                let text = construct.replace('~', space);
                assert!(may_need_repair(&text, Dialect::Chromium), "{text:?}");
            }
        }
    }
}
