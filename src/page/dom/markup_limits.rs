//! Keeps html5ever from the markup that would take it quadratic time. It is fed in chunks, and checked after each.

use super::attributes::MAX_ATTRIBUTES;
use super::sink::Sink;

/// The parsing algorithm searches the open elements for most tags, so deeper markup would take quadratic time.
pub(super) const MAX_OPEN_ELEMENTS: u32 = 10_000;

/// How much is parsed between two checks of the limits.
const CHUNK_BYTES: usize = 1 << 10;

/// The limit that some markup is past.
pub(super) enum Excess {
    Attributes,
    Nesting,
}

/// Call after each chunk. `rest` is the text from the start of that chunk on.
pub(super) fn excess(sink: &Sink, rest: &str) -> Option<Excess> {
    // A chunk that came to nothing may begin a huge tag, which the tokenizer would take quadratic time over.
    if !sink.was_used.take() && attributes_of_first_tag(rest) > MAX_ATTRIBUTES {
        return Some(Excess::Attributes);
    }
    (sink.deepest.get() > MAX_OPEN_ELEMENTS).then_some(Excess::Nesting)
}

/// Ends before a `<` where it can, so that a long tag begins a chunk.
pub(super) fn first_chunk(html: &str) -> &str {
    let most = &html[..html.ceil_char_boundary(CHUNK_BYTES)];
    match most.rfind('<') {
        Some(start) if start > 0 && most.len() < html.len() => &most[..start],
        _ => most,
    }
}

/// Counts the words outside quotes, if `html` begins with a tag.
fn attributes_of_first_tag(html: &str) -> usize {
    let Some(mut rest) = html.strip_prefix('<').filter(|tag| !tag.starts_with(['!', '?'])) else {
        return 0;
    };
    let is_gap = |character: char| character.is_ascii_whitespace() || character == '/';
    let mut count = 0;
    while let Some(end) = rest.find(|character| is_gap(character) || "=>".contains(character)) {
        rest = rest[end..].trim_start_matches(is_gap);
        if let Some(value) = rest.strip_prefix('=').map(str::trim_ascii_start) {
            let end = match value.chars().next() {
                Some(quote @ ('"' | '\'')) => value[1..].find(quote).map(|end| end + 2),
                _ => value.find(|next: char| next.is_ascii_whitespace() || next == '>'),
            };
            rest = value[end.unwrap_or(value.len())..].trim_start_matches(is_gap);
        }
        if rest.is_empty() || rest.starts_with('>') {
            break;
        }
        count += 1;
    }
    count
}
