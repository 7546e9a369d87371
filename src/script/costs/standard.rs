//! What the language's own functions cost, by their name and the kind of value that they work on.
//!
//! One that calls back for each element, such as `map`, needs no rule: those calls are steps.

use rquickjs::function::This;
use rquickjs::{CString, Ctx, Function, Object, Value};
use serde::de::IgnoredAny;

use super::Rule;
use super::prices::{Nanos, Work};
use crate::script::Engine;
use crate::script::ffi::internals::{Call, Operator, Size, is_sticky};
use crate::script::ffi::key::Key;
use crate::script::ffi::raw;

/// V8 keeps an object with fewer properties in a form that is quick to list and to copy.
const FAST_PROPERTIES: usize = 128;
/// V8 takes the first element off a shorter array without moving the others.
const FAST_SHIFT: usize = 16_384;
/// A search in anything shorter costs too little to ask where it ended.
const SHORT_SEARCH: usize = 128;
/// How often `JSON.parse` goes over each character.
const PARSE_PASSES: usize = 3;
/// The bytes that an element of an array takes in V8.
const SLOT: usize = 8;
/// V8's own escaping takes this many times as long as that of a URL parser.
const URI_PASSES: usize = 3;

pub(super) fn rule_for(name: &str) -> Option<Rule> {
    Some(match name {
        "parse" => |call| json(&call.argument(0), Work::ParseValue, PARSE_PASSES),
        "stringify" => |call| json(&call.result, Work::SerializeValue, 1),
        "sort" | "toSorted" => sort,

        "indexOf" => |call| search(call, call.result.as_number()),
        "includes" => |call| search(call, position_of_included(call)),
        "lastIndexOf" => search_backwards,
        "exec" => exec,
        "[Symbol.replace]" => {
            |call| Work::Match.times(count(&call.argument(0))) + copy(&call.result)
        }
        "replaceAll" => replace_all,
        "replace" => |call| Work::Scan.times(count(&call.this)),
        "split" => split,
        "repeat" | "padStart" | "padEnd" | "toLowerCase" | "toUpperCase" | "toLocaleLowerCase"
        | "toLocaleUpperCase" | "normalize" | "toWellFormed" | "toBase64" | "toHex"
        | "fromBase64" | "fromHex" => |call| copy(&call.result),
        "encodeURI" | "encodeURIComponent" | "decodeURI" | "decodeURIComponent" | "escape"
        | "unescape" => |call| {
            Work::Escape.times(URI_PASSES * count(&call.result).max(count(&call.argument(0))))
        },

        "slice" | "concat" | "with" | "toReversed" | "toSpliced" | "from" => {
            // Parts of strings are shared, not copied.
            |call| if call.result.is_string() { 0.0 } else { copy(&call.result) }
        }
        "fill" | "reverse" | "copyWithin" => overwrite,
        "set" => set,
        "unshift" => |call| Work::Scan.times(count(&call.this) * SLOT),
        "shift" => |call| Work::Scan.times(count(&call.this).saturating_sub(FAST_SHIFT) * SLOT),
        "splice" => |call| {
            let moved = count(&call.this).saturating_sub(index(call, 0, 0));
            Work::Scan.times(moved * SLOT) + copy(&call.result)
        },
        "join" => |call| Work::Piece.times(count(&call.this)) + copy(&call.result),
        "flat" => |call| Work::Piece.times(count(&call.result)),
        "apply" => |call| {
            let list = call.argument(if call.this.is_function() { 1 } else { 2 });
            Work::Element.times(count(&list))
        },

        "Map" | "Set" | "union" | "intersection" | "difference" | "symmetricDifference" => {
            |call| Work::Entry.times(count(&call.result))
        }
        "keys" | "getOwnPropertyNames" | "ownKeys" => listed,
        "values" | "[Symbol.iterator]" => |call| listed(call) + spread(call, Work::Element),
        "entries" => |call| 2.0 * listed(call) + spread(call, Work::Entry),
        "fromEntries" => |call| properties(count(&call.argument(0))),
        "assign" => |call| (1..call.argument_count()).map(|at| assign(&call.argument(at))).sum(),

        "BigInt" => |call| digits(&call.argument(0)),
        "String" => |call| if call.argument(0).is_big_int() { digits(&call.result) } else { 0.0 },
        "toString" => |call| match Size::of(&call.this) {
            Size::BigInt(_) if call.argument_count() == 0 => digits(&call.result),
            _ => 0.0,
        },
        _ if name.ends_with("Array") && name != "Array" && name != "isArray" => typed_array,
        _ => return None,
    })
}

fn count(value: &Value<'_>) -> usize {
    Size::of(value).count()
}

/// An argument as a position in `this`, which counts from the end if it is negative.
fn index(call: &Call<'_, '_>, argument: usize, default: usize) -> usize {
    let length = count(&call.this);
    match call.argument(argument).as_number() {
        Some(index) if index < 0.0 => length.saturating_sub(-index as usize),
        Some(index) => length.min(index as usize),
        None => default,
    }
}

fn copy(made: &Value<'_>) -> Nanos {
    match Size::of(made) {
        Size::String(bytes) | Size::Buffer(bytes) => Work::Copy.times(bytes),
        Size::TypedArray(length, width) => Work::Copy.times(length * width),
        Size::DenseArray(length) => Work::Element.times(length),
        _ => 0.0,
    }
}

/// What a call that throws has done by then. Only a parser is known to have got far.
pub(super) fn failure(name: &str, argument: &Value<'_>) -> Nanos {
    let Some(text) = (name == "parse").then(|| utf8(argument)).flatten() else { return 0.0 };
    let mut rest = text.as_bytes();
    // This reads up to the same fault, or to the end if it was a reviver that threw.
    _ = serde_json::from_reader::<_, IgnoredAny>(&mut rest);
    json_bytes(&text.as_bytes()[..text.len() - rest.len()], Work::ParseValue, PARSE_PASSES)
}

fn utf8<'js>(text: &Value<'js>) -> Option<CString<'js>> {
    text.as_string()?.clone().to_cstring().ok()
}

fn json(text: &Value<'_>, work: Work, passes: usize) -> Nanos {
    utf8(text).map_or(0.0, |text| json_bytes(text.as_bytes(), work, passes))
}

/// Most of the time goes into values, and a long string is only one. Its characters are gone over `passes` times.
fn json_bytes(text: &[u8], work: Work, passes: usize) -> Nanos {
    let (mut values, mut is_in_string, mut is_escaped) = (0, false, false);
    for byte in text {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            b',' if !is_in_string => values += 1,
            // The container, and its first value.
            b'[' | b'{' if !is_in_string => values += 2,
            _ => {}
        }
    }
    work.times(values) + Work::Copy.times(text.len() * passes)
}

fn sort(call: &Call<'_, '_>) -> Nanos {
    let comparisons = |length: usize| length * length.max(1).ilog2() as usize;
    match Size::of(&call.result) {
        _ if call.argument(0).is_function() => 0.0,
        Size::DenseArray(length) => Work::SortText.times(comparisons(length)),
        Size::TypedArray(length, _) => Work::SortNumber.times(comparisons(length)),
        _ => 0.0,
    }
}

/// Going past that many characters or elements of `this`, in search of the first argument.
fn pass(call: &Call<'_, '_>, passed: usize) -> Nanos {
    let wanted = call.argument(0);
    match Size::of(&call.this) {
        Size::String(_) if count(&wanted) == 1 => Work::Scan.times(passed),
        Size::String(_) => Work::Match.times(passed),
        Size::DenseArray(_) if wanted.is_number() => Work::Scan.times(passed * SLOT),
        Size::DenseArray(_) | Size::TypedArray(..) => Work::Visit.times(passed),
        _ => 0.0,
    }
}

fn search(call: &Call<'_, '_>, found: Option<f64>) -> Nanos {
    let end = found.filter(|&at| at >= 0.0).map_or(count(&call.this), |at| at as usize);
    pass(call, end.saturating_sub(index(call, 1, 0)))
}

fn search_backwards(call: &Call<'_, '_>) -> Nanos {
    let found = call.result.as_number().unwrap_or(0.0) as usize;
    let passed = index(call, 1, count(&call.this)).saturating_sub(found);
    if call.this.is_string() { Work::Match.times(passed) } else { pass(call, passed) }
}

/// `includes` does not say where it stopped, so `indexOf` is asked, where that can run no script.
fn position_of_included(call: &Call<'_, '_>) -> Option<f64> {
    if call.result.as_bool() != Some(true) {
        return None;
    }
    let (ctx, wanted, start) = (call.this.ctx(), call.argument(0), index(call, 1, 0));
    let class = match Size::of(&call.this) {
        Size::String(SHORT_SEARCH..) if wanted.is_string() => "String",
        Size::DenseArray(SHORT_SEARCH..) => "Array",
        _ => return Some(0.0),
    };
    let engine = Engine::of(ctx);
    let (within, wanted) = (engine.hold(&call.this), engine.hold(&wanted));
    let find = |helper: Ctx<'_>| {
        let prototype: Object = helper.globals().get::<_, Object>(class)?.get("prototype")?;
        prototype.get::<_, Function>("indexOf")?.call((This(&within), &wanted, start))
    };
    let found = engine.with_spare_stack(ctx, || engine.in_helper_realm(find));
    found.inspect_err(|_| drop(ctx.catch())).ok()
}

fn exec(call: &Call<'_, '_>) -> Nanos {
    let Some(found) = raw::as_object(&call.result) else {
        let rest = count(&call.argument(0)).saturating_sub(call.last_index);
        return if is_sticky(&call.this) { 0.0 } else { Work::Match.times(rest) };
    };
    // The engine has just made these two properties, so neither has a getter.
    let start = found.get::<_, usize>("index").unwrap_or(0);
    let length = found.get(0).map_or(0, |matched: Value<'_>| count(&matched));
    Work::Match.times((start + length).saturating_sub(call.last_index))
}

/// A regular expression does the work in a method of its own.
fn replace_all(call: &Call<'_, '_>) -> Nanos {
    if !call.argument(0).is_string() {
        return 0.0;
    }
    pass(call, count(&call.this)) + copy(&call.result)
}

fn split(call: &Call<'_, '_>) -> Nanos {
    let pieces = count(&call.result);
    match Size::of(&call.argument(0)) {
        Size::String(0) => Work::Element.times(pieces),
        Size::String(_) if call.argument_count() == 1 => {
            Work::Piece.times(pieces) + pass(call, count(&call.this))
        }
        Size::String(_) => Work::Piece.times(pieces),
        _ => 0.0,
    }
}

/// `fill`, `copyWithin` and `reverse`, which have their range, if any, in the same place.
fn overwrite(call: &Call<'_, '_>) -> Nanos {
    let length = index(call, 2, count(&call.this)).saturating_sub(index(call, 1, 0));
    match Size::of(&call.this) {
        Size::TypedArray(_, width) => Work::Scan.times(length * width),
        _ => Work::Visit.times(length),
    }
}

fn set(call: &Call<'_, '_>) -> Nanos {
    let Size::TypedArray(_, width) = Size::of(&call.this) else { return 0.0 };
    match Size::of(&call.argument(0)) {
        Size::TypedArray(length, _) => Work::Scan.times(length * width),
        other => Work::Element.times(other.count()),
    }
}

/// A constructor. Empty memory costs nothing until it is used, nor does a view.
fn typed_array(call: &Call<'_, '_>) -> Nanos {
    match Size::of(&call.argument(0)) {
        Size::TypedArray(..) => copy(&call.result),
        Size::DenseArray(length) => 2.0 * Work::Element.times(length),
        _ => 0.0,
    }
}

fn properties(count: usize) -> Nanos {
    Work::Property.times(count.saturating_sub(FAST_PROPERTIES))
}

/// `Object.keys` and its kin. The methods of the same names give an iterator, and no array.
fn listed(call: &Call<'_, '_>) -> Nanos {
    let Size::DenseArray(length) = Size::of(&call.result) else { return 0.0 };
    match Size::of(&call.argument(0)) {
        Size::Other => properties(length),
        _ => Work::Element.times(length),
    }
}

/// Each property is listed, read and added.
fn assign(source: &Value<'_>) -> Nanos {
    let plain = raw::as_object(source).filter(|_| raw::class_id(source) == raw::ORDINARY_CLASS);
    let keys = plain.and_then(|source| Key::enumerable_in(source).ok());
    3.0 * properties(keys.map_or(0, |keys| keys.len()))
}

/// `...` asks for an iterator, and then takes all that it gives without a step.
fn spread(call: &Call<'_, '_>, work: Work) -> Nanos {
    let (ctx, size) = (call.this.ctx(), Size::of(&call.this));
    if size.count() < SHORT_SEARCH || Engine::of(ctx).jobs.operator(ctx) != Some(Operator::Spread) {
        return 0.0;
    }
    match size {
        Size::String(length) => 3.0 * Work::Element.times(length),
        _ => work.times(size.count()),
    }
}

fn digits(text: &Value<'_>) -> Nanos {
    if text.is_string() { Work::Digit.times(count(text)) } else { 0.0 }
}
