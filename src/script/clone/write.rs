//! Serializing: from a graph of values to a tape.

use postcard::ser_flavors::Flavor;
use rquickjs::{ArrayBuffer, CString, Coerced, Ctx, Error, Exception, Object, Result, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Buffer, Scalar, SharedBuffer, Tape, Token, helper, hook};
use crate::script::bindings::inspect;
use crate::script::engine::watch::disguised;
use crate::script::ffi::key::Key;
use crate::script::ffi::{bytes, raw};
use crate::script::{Engine, Work};

/// Deeper graphs get the error that V8 gives when it runs out of stack, at about the same depth.
const MAX_DEPTH: usize = 3000;

/// How many property names are numbered, so that records of one shape spell them once.
const MAX_NUMBERED_NAMES: usize = 1000;

/// Most messages need no more bytes.
const SMALL_TAPE: usize = 512;

pub(super) fn serialize<'js>(
    ctx: &Ctx<'js>,
    value: &Value<'js>,
    transfer: &[Value<'js>],
    hooks: Option<&Object<'js>>,
) -> Result<Tape> {
    let mut writer = Writer {
        ctx,
        hooks,
        tokens: Vec::with_capacity(SMALL_TAPE),
        buffers: Vec::new(),
        seen: FxHashMap::default(),
        names: FxHashMap::default(),
        depth: 0,
        count: 0,
    };
    let transferred = writer.transferable(transfer)?;
    writer.value(value)?;
    // V8 moves a buffer that is transferred, and copies any other once.
    let moved = transferred.iter().map(ArrayBuffer::len).sum();
    let held: usize = writer.buffers.iter().map(Buffer::byte_size).sum();
    Work::Copy.charge(ctx, held.saturating_sub(moved));
    for mut buffer in transferred {
        buffer.detach();
    }
    let Writer { tokens, count, buffers, .. } = writer;
    Ok(Tape {
        tokens: tokens.into(),
        count,
        buffers: (!buffers.is_empty()).then(|| buffers.into()),
    })
}

/// Adds to a vector. postcard's own ways to do that make a call for each byte.
struct Append<'a>(&'a mut Vec<u8>);

impl Flavor for Append<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

struct Writer<'a, 'js> {
    ctx: &'a Ctx<'js>,
    hooks: Option<&'a Object<'js>>,
    tokens: Vec<u8>,
    buffers: Vec<Buffer>,
    /// Each object's number, by address. The object is kept, or a getter could reuse its address.
    seen: FxHashMap<usize, (usize, Object<'js>)>,
    names: FxHashMap<Key<'js>, usize>,
    depth: usize,
    count: usize,
}

impl<'js> Writer<'_, 'js> {
    #[inline]
    fn push(&mut self, token: Token<'_>) {
        self.count += 1;
        postcard::serialize_with_flavor(&token, Append(&mut self.tokens))
            .expect("a vector takes any bytes");
    }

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
        if let Some(scalar) = Scalar::of(value) {
            self.push(Token::Scalar(scalar));
        } else if let Some(object) = raw::as_object(value) {
            self.object(object)?;
        } else if let Some(string) = value.as_string() {
            self.push(Token::String(self.text(string.clone())?.as_bytes()));
        } else if value.is_big_int() {
            self.push(Token::BigInt(self.text(value.get::<Coerced<_>>()?.0)?.as_bytes()));
        } else {
            return Err(self.refuse_value(value));
        }
        Ok(())
    }

    /// One string can appear in a small graph any number of times, so the tape has a limit of its own.
    fn text(&self, string: rquickjs::String<'js>) -> Result<CString<'js>> {
        let text = string.to_cstring()?;
        let size = self.tokens.len() + text.len();
        if size > SMALL_TAPE && size > Engine::of(self.ctx).options().memory_limit {
            return Err(self.refuse("Data cannot be cloned, out of memory."));
        }
        Ok(text)
    }

    fn object(&mut self, object: &Object<'js>) -> Result<()> {
        if let Some(&(number, _)) = self.seen.get(&raw::address_of(object)) {
            self.push(Token::Seen(number));
            return Ok(());
        }
        if self.depth == MAX_DEPTH {
            return Err(Exception::throw_range(self.ctx, "Maximum call stack size exceeded"));
        }
        self.seen.insert(raw::address_of(object), (self.seen.len(), object.clone()));
        self.depth += 1;
        if object.is_array() {
            self.array(object)?;
        } else if let Some(stand_in) = self.stand_in(object)? {
            self.push(Token::Host);
            self.value(&stand_in)?;
        } else if raw::class_id(object) == raw::ORDINARY_CLASS {
            self.push(Token::Object);
            self.properties(object, Key::enumerable_in(object)?)?;
        } else {
            self.special(object)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn stand_in(&self, object: &Object<'js>) -> Result<Option<Value<'js>>> {
        if !object.is_proxy()
            && object.get_prototype().is_none_or(|parent| raw::is_object_prototype(&parent))
        {
            return Ok(None);
        }
        let Some(replace) = hook(self.hooks, "replace")? else { return Ok(None) };
        Ok(Some(replace.call::<_, Value>((object.clone(),))?)
            .filter(|stand_in| !stand_in.is_undefined()))
    }

    fn array(&mut self, array: &Object<'js>) -> Result<()> {
        let length = array.get::<_, f64>("length")? as u32;
        let mut keys = Key::enumerable_in(array)?;
        // Indices come first and in order, so there is no hole if the last one is in its place.
        let last = length.checked_sub(1).map(|last| Key::from_index(self.ctx, last)).transpose()?;
        let dense = last.is_some_and(|last| keys.get(length as usize - 1) == Some(&last));
        self.push(Token::Array { length, dense });
        for index in keys.drain(..if dense { length as usize } else { 0 }) {
            self.value(&disguised(self.ctx, || index.get(array))?)?;
        }
        self.properties(array, keys)
    }

    fn properties(&mut self, object: &Object<'js>, keys: Vec<Key<'js>>) -> Result<()> {
        for key in keys {
            let value = disguised(self.ctx, || key.get(object))?;
            let deleted_by_a_getter = value.is_undefined() && !key.is_own_in(object)?;
            if !deleted_by_a_getter {
                self.name(key)?;
                self.value(&value)?;
            }
        }
        self.push(Token::End);
        Ok(())
    }

    fn name(&mut self, key: Key<'js>) -> Result<()> {
        if let Some(&number) = self.names.get(&key) {
            self.push(Token::SeenName(number));
            return Ok(());
        }
        let name = self.text(key.to_string(self.ctx)?)?;
        // A short message is not worth a table.
        if self.tokens.len() > SMALL_TAPE && self.names.len() < MAX_NUMBERED_NAMES {
            self.names.insert(key, self.names.len());
            self.push(Token::NumberedName(name.as_bytes()));
        } else {
            self.push(Token::Name(name.as_bytes()));
        }
        Ok(())
    }

    fn special(&mut self, object: &Object<'js>) -> Result<()> {
        let class = inspect::class_of(object)?;
        let buffer = match class.as_str() {
            // Each engine would keep its own length, and so miss the other's growth.
            "SharedArrayBuffer" if helper(self.ctx, "isGrowable", (object.clone(),))? => {
                let message = "Cloning a growable SharedArrayBuffer is not supported.";
                Engine::of(self.ctx).note_unsupported(message);
                return Err(self.refuse(message));
            }
            "SharedArrayBuffer" => {
                Engine::of(object.ctx()).context().note_use(|uses| &mut uses.shared_memory);
                Buffer::Shared(SharedBuffer::of(object)?)
            }
            "ArrayBuffer" => Buffer::Copied {
                bytes: bytes::copy_bytes(object).ok_or_else(|| self.refuse_detached())?,
                resizable_to: helper(self.ctx, "resizableTo", (object.clone(),))?,
            },
            _ => return self.standard(object, &class),
        };
        self.push(Token::Buffer(self.buffers.len()));
        self.buffers.push(buffer);
        Ok(())
    }

    fn standard(&mut self, object: &Object<'js>, class: &str) -> Result<()> {
        let lists: Option<Vec<Vec<Value>>> = helper(self.ctx, "split", (class, object.clone()))?;
        self.push(Token::Standard);
        for list in lists.ok_or_else(|| self.refuse_value(object))? {
            for value in &list {
                self.value(value)?;
            }
            self.push(Token::End);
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
