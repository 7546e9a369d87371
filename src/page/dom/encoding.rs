//! A page's character encoding: which one it declares, and what that means for its URLs.

use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};
use html5ever::tokenizer::BufferQueue;
use html5ever::tree_builder::TreeBuilderOpts;
use html5ever::{ParseOpts, TokenizerResult, driver, local_name};
use url::Url;

use super::markup_limits::{excess, first_chunk};
use super::sink::Sink;
use crate::run::{PageBytes, Program};

/// The text that runs, and the encoding that it was read in.
pub(in crate::page) fn decode_program(program: &Program) -> (Arc<str>, &'static Encoding) {
    let bytes = match &program.bytes {
        None => return (program.source.clone(), UTF_8),
        Some(PageBytes::SameAsSource) => program.source.as_bytes(),
        Some(PageBytes::Other(bytes)) => bytes,
    };
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    match marked.or_else(|| declared_encoding(&program.source)).filter(|&it| it != UTF_8) {
        Some(encoding) => (encoding.decode(bytes).0.into(), encoding),
        None => (program.source.clone(), UTF_8),
    }
}

/// The same for a frame's document, with the encoding's name. One that declares none is in the `fallback`.
pub(in crate::page) fn decode_page(bytes: &[u8], fallback: &str) -> (String, &'static str) {
    let declared = declared_encoding(&String::from_utf8_lossy(bytes));
    let encoding = declared.or(Encoding::for_label(fallback.as_bytes())).unwrap_or(UTF_8);
    let (text, encoding, _) = encoding.decode(bytes);
    (text.into_owned(), encoding.name())
}

/// The encoding of the first `meta` that names one. Tags are ASCII, so `html` may have been decoded wrongly.
fn declared_encoding(html: &str) -> Option<&'static Encoding> {
    // Most pages that declare nothing are spared a second parse.
    html.as_bytes().windows(7).find(|word| word.eq_ignore_ascii_case(b"charset"))?;
    // A declaration counts inside `noscript` too.
    let tree_builder = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let options = ParseOpts { tree_builder, ..ParseOpts::default() };
    let tokenizer = driver::parse_document(Sink::default(), options).tokenizer;
    let (sink, input, mut rest) = (&tokenizer.sink.sink, BufferQueue::default(), html);
    while !rest.is_empty() {
        let chunk = first_chunk(rest);
        input.push_back(chunk.into());
        loop {
            match tokenizer.feed(&input) {
                TokenizerResult::Done => break,
                // html5ever reports the `charset` of a `link` or a `base` too.
                TokenizerResult::EncodingIndicator(label)
                    if sink.just_made(local_name!("meta")) =>
                {
                    if let Some(encoding) = Encoding::for_label(label.as_bytes()) {
                        return Some(as_meant(encoding));
                    }
                }
                _ => {}
            }
        }
        // The page's own parser will refuse it at the same place.
        if excess(sink, rest).is_some() {
            break;
        }
        sink.steps.take();
        rest = &rest[chunk.len()..];
    }
    None
}

/// <https://html.spec.whatwg.org/#change-the-encoding>
fn as_meant(declared: &'static Encoding) -> &'static Encoding {
    if declared == UTF_16BE || declared == UTF_16LE {
        UTF_8
    } else if declared == X_USER_DEFINED {
        WINDOWS_1252
    } else {
        declared
    }
}

/// Makes `address` absolute, with its query in `encoding`: <https://html.spec.whatwg.org/#encoding-parsing-a-url>.
pub(super) fn resolve_url(address: &str, base: &str, encoding: &'static Encoding) -> Option<Url> {
    let spell = |character: char| match character.to_string() {
        text if encoding.encode(&text).2 => format!("%26%23{}%3B", u32::from(character)),
        text => text,
    };
    let encode: &dyn Fn(&str) -> Cow<'_, [u8]> =
        &|query| encoding.encode(&query.chars().map(spell).collect::<String>()).0.to_vec().into();
    let base = Url::parse(base).ok()?;
    Url::options().base_url(Some(&base)).encoding_override(Some(encode)).parse(address).ok()
}
