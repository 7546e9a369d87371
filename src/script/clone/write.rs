//! Serializing: from a graph of values to a tape.

use rquickjs::{
    Array, ArrayBuffer, Atom, Coerced, Ctx, Error, Exception, Filter, Object, Result, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Buffer, Scalar, SharedBuffer, Tape, Token, helper, hook};
use crate::script::raw::{self, Key};
use crate::script::{Engine, inspect};

/// Deeper graphs get the error that V8 gives when it runs out of stack, at about the same depth.
const MAX_DEPTH: usize = 3000;

pub(super) fn serialize<'js>(
    ctx: &Ctx<'js>,
    value: &Value<'js>,
    transfer: &[Value<'js>],
    hooks: Option<&Object<'js>>,
) -> Result<Tape> {
    let mut writer = Writer {
        ctx,
        hooks,
        plain: Object::new(ctx.clone())?,
        room: Engine::of(ctx).options().memory_limit,
        tape: Tape::default(),
        seen: FxHashMap::default(),
        names: FxHashMap::default(),
        depth: 0,
    };
    let buffers = writer.transferable(transfer)?;
    writer.value(value)?;
    for mut buffer in buffers {
        buffer.detach();
    }
    Ok(writer.tape)
}

struct Writer<'a, 'js> {
    ctx: &'a Ctx<'js>,
    hooks: Option<&'a Object<'js>>,
    /// An example of the class and the prototype of `{}`.
    plain: Object<'js>,
    /// How long the text may get. One string can appear in a small graph any number of times.
    room: usize,
    tape: Tape,
    /// Each object's number, by address. The object is kept, or a getter could reuse its address.
    seen: FxHashMap<usize, (usize, Object<'js>)>,
    names: FxHashMap<Atom<'js>, usize>,
    depth: usize,
}

impl<'js> Writer<'_, 'js> {
    fn transferable(&self, transfer: &[Value<'js>]) -> Result<Vec<ArrayBuffer<'js>>> {
        let mut listed = FxHashSet::default();
        let check = |value: &Value<'js>| {
            let object = match value.as_object() {
                Some(object) if inspect::class_of(object)? == "ArrayBuffer" => object,
                _ => return Err(self.refuse("Cannot transfer object of unsupported type.")),
            };
            if !listed.insert(raw::address_of(object)) {
                return Err(self.refuse("Transfer list contains duplicate ArrayBuffer"));
            }
            ArrayBuffer::from_object(object.clone()).ok_or_else(|| self.refuse_detached())
        };
        transfer.iter().map(check).collect()
    }

    fn value(&mut self, value: &Value<'js>) -> Result<()> {
        let token = if let Some(scalar) = Scalar::of(value) {
            Token::Scalar(scalar)
        } else if let Some(object) = value.as_object() {
            return self.object(object);
        } else if value.is_string() {
            Token::String(self.text(value)?)
        } else if value.is_big_int() {
            Token::BigInt(self.text(value)?)
        } else {
            return Err(self.refuse_value(value));
        };
        self.tape.tokens.push(token);
        Ok(())
    }

    fn text(&mut self, value: &Value<'js>) -> Result<usize> {
        let text = value.get::<Coerced<rquickjs::String>>()?.0.to_cstring()?;
        if self.tape.text.len() + text.len() > self.room {
            return Err(self.refuse("Data cannot be cloned, out of memory."));
        }
        self.tape.text.extend_from_slice(text.as_bytes());
        Ok(text.len())
    }

    fn object(&mut self, object: &Object<'js>) -> Result<()> {
        if let Some(&(number, _)) = self.seen.get(&raw::address_of(object)) {
            self.tape.tokens.push(Token::Seen(number));
            return Ok(());
        }
        if self.depth == MAX_DEPTH {
            return Err(Exception::throw_range(self.ctx, "Maximum call stack size exceeded"));
        }
        self.seen.insert(raw::address_of(object), (self.seen.len(), object.clone()));
        self.depth += 1;
        if let Some(array) = object.as_array() {
            self.array(array)?;
        } else if let Some(stand_in) = self.stand_in(object)? {
            self.tape.tokens.push(Token::Host);
            self.value(&stand_in)?;
        } else if raw::class_id(object) == raw::class_id(&self.plain) {
            self.tape.tokens.push(Token::Object);
            self.properties(object, &keys_of(object)?)?;
        } else {
            self.special(object)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn stand_in(&self, object: &Object<'js>) -> Result<Option<Value<'js>>> {
        if object.is_proxy()
            || object
                .get_prototype()
                .is_none_or(|parent| Some(parent) == self.plain.get_prototype())
        {
            return Ok(None);
        }
        let Some(replace) = hook(self.hooks, "replace")? else { return Ok(None) };
        Ok(Some(replace.call::<_, Value>((object.clone(),))?)
            .filter(|stand_in| !stand_in.is_undefined()))
    }

    fn array(&mut self, array: &Array<'js>) -> Result<()> {
        let array = array.as_object();
        let length = array.get::<_, f64>("length")? as u32;
        let keys = keys_of(array)?;
        // Indices come first and in order, so there is no hole if the last one is in its place.
        let last =
            length.checked_sub(1).map(|last| Atom::from_u32(self.ctx.clone(), last)).transpose()?;
        let dense = last.is_some_and(|last| keys.get(length as usize - 1) == Some(&last));
        self.tape.tokens.push(Token::Array { length, dense });
        let elements = if dense { length } else { 0 };
        for index in 0..elements {
            self.value(&array.get(index)?)?;
        }
        self.properties(array, &keys[elements as usize..])
    }

    fn properties(&mut self, object: &Object<'js>, keys: &[Atom<'js>]) -> Result<()> {
        for key in keys {
            let value: Value = object.get(key.clone())?;
            let deleted_by_a_getter =
                value.is_undefined() && !Key::from_atom(key)?.is_own_in(object)?;
            if !deleted_by_a_getter {
                let name = self.name(key)?;
                self.tape.tokens.push(Token::Name(name));
                self.value(&value)?;
            }
        }
        self.tape.tokens.push(Token::End);
        Ok(())
    }

    fn name(&mut self, key: &Atom<'js>) -> Result<usize> {
        if let Some(&known) = self.names.get(key) {
            return Ok(known);
        }
        let number = self.tape.names.len();
        self.tape.names.push(key.to_js_string()?.to_cstring()?.as_bytes().into());
        self.names.insert(key.clone(), number);
        Ok(number)
    }

    fn special(&mut self, object: &Object<'js>) -> Result<()> {
        let class = inspect::class_of(object)?;
        let buffer = match class.as_str() {
            "SharedArrayBuffer" => Buffer::Shared(SharedBuffer::of(object)?),
            "ArrayBuffer" => Buffer::Copied {
                bytes: raw::copy_bytes(object).ok_or_else(|| self.refuse_detached())?,
                resizable_to: object
                    .get::<_, bool>("resizable")?
                    .then(|| object.get("maxByteLength"))
                    .transpose()?,
            },
            _ => return self.standard(object, &class),
        };
        self.tape.tokens.push(Token::Buffer(self.tape.buffers.len()));
        self.tape.buffers.push(buffer);
        Ok(())
    }

    fn standard(&mut self, object: &Object<'js>, class: &str) -> Result<()> {
        let lists: Option<Vec<Vec<Value>>> = helper(self.ctx, "split", (class, object.clone()))?;
        self.tape.tokens.push(Token::Standard);
        for list in lists.ok_or_else(|| self.refuse_value(object))? {
            for value in &list {
                self.value(value)?;
            }
            self.tape.tokens.push(Token::End);
        }
        Ok(())
    }

    fn refuse_value(&self, value: &Value<'js>) -> Error {
        match helper::<crate::script::Text>(self.ctx, "label", (value.clone(),)) {
            Ok(label) => self.refuse(&format!("{} could not be cloned.", label.0)),
            Err(error) => error,
        }
    }

    fn refuse_detached(&self) -> Error {
        self.refuse("An ArrayBuffer is detached and could not be cloned.")
    }

    /// Throws the host's `DataCloneError`.
    fn refuse(&self, message: &str) -> Error {
        let thrown = hook(self.hooks, "error").and_then(|make| match make {
            Some(make) => make.call((message,)),
            None => Err(Exception::throw_type(self.ctx, message)),
        });
        thrown.map_or_else(|error| error, |value| self.ctx.throw(value))
    }
}

fn keys_of<'js>(object: &Object<'js>) -> Result<Vec<Atom<'js>>> {
    object.own_keys(Filter::new().string().enum_only()).collect()
}
