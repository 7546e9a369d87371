//! `native:inspect`: what a formatter needs to know about a value, without running any of the script's code.

use rquickjs::convert::List;
use rquickjs::promise::PromiseState;
use rquickjs::{Atom, Filter, Object, Promise, Result, Value};

use crate::script::Exports;
use crate::script::ffi::{internals, raw};

pub(in crate::script) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("classOf", |value: Value<'_>| value.as_object().map(class_of).transpose())?;
    exports.function("promiseState", promise_state)?;
    exports.function("proxyDetails", proxy_details)?;
    exports.function("restOfIterator", |value: Value<'js>| {
        internals::rest_of_iterator(&value).map(List)
    })?;
    exports.function("tracksLength", |value: Value<'_>| internals::tracks_length(&value))?;
    exports.function("ownNonIndexKeys", own_non_index_keys)
}

/// The engine's name for the object's class, made exact where it is vague.
pub(in crate::script) fn class_of(object: &Object<'_>) -> Result<String> {
    if object.is_proxy() {
        return Ok("Proxy".into());
    }
    let name = raw::class_name(object)?;
    Ok(match name.as_str() {
        "Object" if raw::class_id(object) != raw::class_id(&object.ctx().globals()) => {
            "Module".into()
        }
        "RustFunction" | "PromiseResolveFunction" | "PromiseRejectFunction" => "Function".into(),
        _ => name,
    })
}

fn promise_state(promise: Promise<'_>) -> Result<Vec<Value<'_>>> {
    let state = match promise.state() {
        PromiseState::Pending => 0,
        PromiseState::Resolved => 1,
        PromiseState::Rejected => 2,
    };
    Ok(vec![Value::new_int(promise.ctx().clone(), state), raw::promise_result(&promise)?])
}

/// A revoked proxy gives two nulls.
fn proxy_details(value: Value<'_>) -> Option<Vec<Value<'_>>> {
    let proxy = value.as_proxy()?;
    let or_null = |part: Result<_>| {
        part.map(Object::into_value).unwrap_or_else(|_| {
            value.ctx().catch();
            Value::new_null(value.ctx().clone())
        })
    };
    Some(vec![or_null(proxy.target()), or_null(proxy.handler())])
}

fn own_non_index_keys(object: Object<'_>, all: bool) -> Result<Vec<Value<'_>>> {
    let filter = Filter::new().string().symbol();
    let keys: Vec<Atom> =
        object.own_keys(if all { filter } else { filter.enum_only() }).collect::<Result<_>>()?;
    // Indices come first, so a long array needs few of its keys turned into strings.
    let indices = keys.partition_point(is_index);
    keys[indices..].iter().map(Atom::to_value).collect()
}

fn is_index(key: &Atom<'_>) -> bool {
    let name = key.to_value().and_then(|name| name.get::<String>()).unwrap_or_default();
    name.parse::<u32>().is_ok_and(|index| index != u32::MAX && index.to_string() == name)
}
