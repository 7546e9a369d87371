//! `native:text`: strings to bytes and back, for bodies, `Buffer`, `TextEncoder`, `TextDecoder`, `atob` and `btoa`.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU8, Ordering};

use base64::Engine as _;
use base64::alphabet;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, STANDARD, URL_SAFE_NO_PAD};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use rquickjs::function::Opt;
use rquickjs::{ArrayBuffer, Ctx, Function, Result, TypedArray};
use unicode_width::UnicodeWidthStr;

use crate::script::{self, Exports, Text, Work, with_bytes, with_bytes_of_each, with_live_bytes};

type Bytes<'js> = TypedArray<'js, u8>;

pub(crate) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("encode", encode)?;
    exports.function("decode", decode)?;

    let encoder = |name, encode: fn(String) -> Vec<u8>| {
        exports.function(name, move |ctx: Ctx<'js>, Text(text)| {
            Work::Copy.charge(&ctx, text.len());
            ArrayBuffer::new_copy(ctx, encode(text))
        })
    };
    encoder("encodeUtf8", String::into_bytes)?;
    encoder("encodeLatin1", |text| text.encode_utf16().map(|unit| unit as u8).collect())?;
    encoder("fromBase64", |text| from_base64(&text))?;
    encoder("fromHex", |text| from_hex(&text))?;

    let decoder = |name, decode: fn(&[u8]) -> String| {
        exports.function(name, move |bytes: Bytes<'js>| read(&bytes, Work::Copy, decode))
    };
    decoder("decodeUtf8", |bytes| String::from_utf8_lossy(bytes).into_owned())?;
    decoder("decodeLatin1", |bytes| encoding_rs::mem::decode_latin1(bytes).into_owned())?;
    decoder("toBase64", |bytes| STANDARD.encode(bytes))?;
    decoder("toBase64Url", |bytes| URL_SAFE_NO_PAD.encode(bytes))?;
    decoder("toHex", to_hex)?;

    exports.function("utf8Length", |ctx: Ctx<'js>, Text(text)| {
        Work::Scan.charge(&ctx, text.len());
        text.len()
    })?;
    exports.function("isUtf8", |bytes: Bytes<'js>| {
        read(&bytes, Work::Scan, |bytes| str::from_utf8(bytes).is_ok())
    })?;
    exports.function("width", |Text(text)| text.width())?;
    exports.function("compareBytes", |a: Bytes<'js>, b: Bytes<'js>| {
        let (order, length) = with_bytes_of_each([&a, &b], |[a, b]| (a.cmp(b), a.len()));
        // Bytes that differ mostly do so early.
        Work::Scan.charge(a.ctx(), if order.is_eq() { length } else { 0 });
        order as i32
    })?;
    exports.function(
        "findBytes",
        |bytes: Bytes<'js>, needle: Bytes<'js>, start: usize, forward: bool| {
            let (found, length) = with_live_bytes([&bytes, &needle], |[bytes, needle]| {
                (find(bytes, needle, start, forward), bytes.len())
            });
            let end = found.unwrap_or(if forward { length } else { 0 });
            Work::Scan.charge(bytes.ctx(), end.abs_diff(start.min(length)));
            found.map_or(-1.0, |index| index as f64)
        },
    )?;
    exports.function("encodingForLabel", |Text(label)| {
        encoding_for(&label).map(|found| found.name().to_lowercase())
    })?;
    exports.function("streamingDecoder", streaming_decoder)
}

/// [`with_bytes`], for work on all of them.
fn read<R>(bytes: &Bytes<'_>, work: Work, f: impl FnOnce(&[u8]) -> R + Send + Sync) -> R {
    let (result, length) = with_bytes(bytes, |bytes| (f(bytes), bytes.len()));
    work.charge(bytes.ctx(), length);
    result
}

fn encode(ctx: Ctx<'_>, text: Text) -> Result<Bytes<'_>> {
    Work::Copy.charge(&ctx, text.0.len());
    Bytes::new_copy(ctx, text.0)
}

fn decode(bytes: Bytes<'_>, label: Opt<Text>) -> String {
    let encoding =
        label.0.and_then(|label| Encoding::for_label(label.0.as_bytes())).unwrap_or(UTF_8);
    read(&bytes, Work::Copy, |bytes| encoding.decode(bytes).0.into_owned())
}

/// Takes either alphabet, skips what belongs to neither, and stops at the padding, as Node does.
fn from_base64(text: &str) -> Vec<u8> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let digit = |byte| match byte {
        b'-' | b'+' => Some(b'+'),
        b'_' | b'/' => Some(b'/'),
        _ => u8::is_ascii_alphanumeric(&byte).then_some(byte),
    };
    let mut digits: Vec<u8> =
        text.bytes().take_while(|&byte| byte != b'=').filter_map(digit).collect();
    // A last digit on its own holds less than a byte.
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    LENIENT.decode(digits).unwrap_or_default()
}

/// Stops at the first pair that is not two digits.
fn from_hex(text: &str) -> Vec<u8> {
    let digit = |byte| char::from(byte).to_digit(16);
    let (pairs, _) = text.as_bytes().as_chunks();
    pairs.iter().map_while(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect()
}

fn to_hex(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 0xf)]).collect()
}

/// The first match from `start` on, or the last one that begins no later than `start`.
fn find(bytes: &[AtomicU8], needle: &[AtomicU8], start: usize, forward: bool) -> Option<usize> {
    let last = bytes.len().checked_sub(needle.len())?;
    let value = |byte: &AtomicU8| byte.load(Ordering::Relaxed);
    let matches =
        |&index: &usize| bytes[index..].iter().zip(needle).all(|(a, b)| value(a) == value(b));
    if forward { (start..=last).find(matches) } else { (0..=start.min(last)).rfind(matches) }
}

fn encoding_for(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// A function `(bytes, isLast)` that gives the next piece of text, or `undefined` for bad bytes if `fatal`.
/// It starts afresh after the last piece or an error.
fn streaming_decoder<'js>(
    ctx: Ctx<'js>,
    label: Text,
    fatal: bool,
    keep_bom: bool,
) -> Result<Function<'js>> {
    let encoding = encoding_for(&label.0).unwrap_or(encoding_rs::UTF_8);
    let fresh = move || {
        if keep_bom {
            encoding.new_decoder_without_bom_handling()
        } else {
            encoding.new_decoder_with_bom_removal()
        }
    };
    let decoder = RefCell::new(fresh());
    script::function(&ctx, "decode", move |bytes: Bytes<'js>, is_last: bool| {
        let decoder = &mut *decoder.borrow_mut();
        let text = read(&bytes, Work::Copy, |bytes| decode_piece(decoder, bytes, is_last, fatal));
        if is_last || text.is_none() {
            *decoder = fresh();
        }
        text
    })
}

fn decode_piece(decoder: &mut Decoder, bytes: &[u8], is_last: bool, fatal: bool) -> Option<String> {
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len())?);
    if fatal {
        let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, is_last);
        return (result == DecoderResult::InputEmpty).then_some(text);
    }
    // The text has room for the worst case, so all the bytes are read.
    let _ = decoder.decode_to_string(bytes, &mut text, is_last);
    Some(text)
}
