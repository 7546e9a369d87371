//! A value in a few words, found without calling anything: no getter, trap or `toString`.

use std::cell::RefCell;

use rquickjs::{Atom, Object, Result, Value};
use rustc_hash::FxHashSet;

use crate::script::Text;
use crate::script::bindings::inspect;
use crate::script::ffi::key::Key;
use crate::script::ffi::raw;

const MAX_CHARACTERS: usize = 40;
const MAX_ENTRIES: usize = 3;

/// Listing more keys or copying more characters than this, at every call, would slow a run down.
const LARGE: usize = 1000;

#[derive(Default)]
pub(super) struct Previewer {
    /// The addresses of objects that were found to be large.
    large: RefCell<FxHashSet<usize>>,
}

impl Previewer {
    pub(super) fn preview(&self, value: &Value<'_>) -> String {
        self.describe(value, true).unwrap_or_else(|_| {
            value.ctx().catch();
            "…".into()
        })
    }

    fn describe(&self, value: &Value<'_>, opens: bool) -> Result<String> {
        let Some(object) = value.as_object() else { return primitive(value) };
        let class = inspect::class_of(object)?;
        if matches!(class.as_str(), "Proxy" | "Module") {
            return Ok(class);
        } else if *object == value.ctx().globals() {
            return Ok("globalThis".into());
        } else if value.is_function() {
            return Ok(format!("ƒ {}", function_name(value).unwrap_or("(anonymous)".into())));
        }
        let name = constructor_name(object).unwrap_or_else(|| class.clone());
        match class.as_str() {
            "Array" => self.array(object, opens),
            "Error" => {
                Ok(own_text(object, "message")
                    .map_or(name.clone(), |text| format!("{name}: {text}")))
            }
            "Object" if opens => self.record(object, &name),
            "Object" if name == "Object" => Ok("{…}".into()),
            _ => Ok(name),
        }
    }

    fn array(&self, array: &Object<'_>, opens: bool) -> Result<String> {
        let length = array.get::<_, f64>("length")? as usize;
        if !opens {
            return Ok(format!("Array({length})"));
        }
        let keys =
            (0..length.min(MAX_ENTRIES)).map(|index| Key::from_index(array.ctx(), index as u32));
        let entries = keys.map(|key| self.property(array, &key?)).collect::<Result<_>>()?;
        Ok(format!("[{}]", list(entries, length)))
    }

    fn record<'js>(&self, object: &Object<'js>, name: &str) -> Result<String> {
        let address = raw::address_of(object);
        if self.large.borrow().contains(&address) {
            return Ok(name.into());
        }
        let keys = Key::enumerable_in(object)?;
        if keys.len() > LARGE {
            self.large.borrow_mut().insert(address);
        }
        let entry = |key: &Key<'js>| {
            let name = shorten(&key.to_string(object.ctx())?.get::<Text>()?.0);
            Ok(format!("{name}: {}", self.property(object, key)?))
        };
        let entries =
            list(keys.iter().take(MAX_ENTRIES).map(entry).collect::<Result<_>>()?, keys.len());
        Ok(match name {
            "Object" => format!("{{{entries}}}"),
            _ if entries.is_empty() => name.into(),
            _ => format!("{name} {{{entries}}}"),
        })
    }

    fn property<'js>(&self, object: &Object<'js>, key: &Key<'js>) -> Result<String> {
        key.data_in(object)?.map_or(Ok("(…)".into()), |value| self.describe(&value, false))
    }
}

pub(super) fn function_name(function: &Value<'_>) -> Option<String> {
    own_text(function.as_object()?, "name").filter(|name| !name.is_empty())
}

fn constructor_name(object: &Object<'_>) -> Option<String> {
    function_name(&own(&object.get_prototype()?, "constructor")?)
}

fn own<'js>(object: &Object<'js>, name: &str) -> Option<Value<'js>> {
    if object.is_proxy() {
        return None;
    }
    let value = Key::new(object.ctx(), name).and_then(|key| key.data_in(object));
    value.inspect_err(|_| drop(object.ctx().catch())).ok()?
}

fn own_text(object: &Object<'_>, name: &str) -> Option<String> {
    Some(shorten(&own(object, name).filter(Value::is_string)?.get::<Text>().ok()?.0))
}

fn primitive(value: &Value<'_>) -> Result<String> {
    if value.is_symbol() {
        let description = Atom::from_value(value.ctx().clone(), value)?.to_string_lossy()?;
        return Ok(format!("Symbol({})", shorten(&description)));
    }
    if value.is_string() {
        return Ok(match raw::length_of(value)? {
            length if length > LARGE => format!("(a string of {length} characters)"),
            _ => serde_json::Value::from(shorten(&value.get::<Text>()?.0)).to_string(),
        });
    }
    let suffix = if value.is_big_int() { "n" } else { "" };
    Ok(shorten(&value.get::<Text>()?.0) + suffix)
}

fn shorten(text: &str) -> String {
    text.char_indices()
        .nth(MAX_CHARACTERS)
        .map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

fn list(mut entries: Vec<String>, total: usize) -> String {
    entries.extend((total > entries.len()).then(|| "…".into()));
    entries.join(", ")
}
