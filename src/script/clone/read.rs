//! Deserializing: from a tape to new values. Only the writer makes tapes, so their shape is trusted.

use rquickjs::function::Rest;
use rquickjs::{Array, ArrayBuffer, Ctx, Exception, Function, Object, Result, Value};

use super::{Buffer, Tape, Token, helper, hook};
use crate::script::ffi::key::Key;
use crate::script::ffi::raw;
use crate::script::intrinsics;

pub(super) fn deserialize<'js>(
    ctx: &Ctx<'js>,
    tape: &Tape,
    hooks: Option<&Object<'js>>,
) -> Result<Value<'js>> {
    let (tokens, buffers) = (&*tape.tokens, tape.buffers());
    Reader { ctx, hooks, tokens, buffers, objects: Vec::new(), names: Vec::new() }.value()
}

struct Reader<'a, 'js> {
    ctx: &'a Ctx<'js>,
    hooks: Option<&'a Object<'js>>,
    tokens: &'a [u8],
    buffers: &'a [Buffer],
    objects: Vec<Value<'js>>,
    names: Vec<Key<'js>>,
}

impl<'a, 'js> Reader<'a, 'js> {
    /// The next token, and what follows it.
    #[inline]
    fn peek(&self) -> (Token<'a>, &'a [u8]) {
        postcard::take_from_bytes(self.tokens).expect("a tape holds a whole value")
    }

    #[inline]
    fn next(&mut self) -> Token<'a> {
        let (token, rest) = self.peek();
        self.tokens = rest;
        token
    }

    fn value(&mut self) -> Result<Value<'js>> {
        match self.next() {
            Token::Scalar(scalar) => Ok(scalar.to_value(self.ctx)),
            Token::String(text) => raw::new_string(self.ctx, text),
            Token::BigInt(digits) => self.big_int(digits),
            Token::Seen(number) => Ok(self.objects[number].clone()),
            Token::Object => self.object(),
            Token::Array { length, dense } => self.array(length, dense),
            Token::Buffer(index) => self.numbered(|reader| reader.buffer(&reader.buffers[index])),
            Token::Standard => self.standard(),
            Token::Host => self.numbered(Self::host),
            token => unreachable!("{token:?} in place of a value"),
        }
    }

    /// Gives the next number to the object that `make` returns, ahead of any that it reads on the way.
    fn numbered(
        &mut self,
        make: impl FnOnce(&mut Self) -> Result<Value<'js>>,
    ) -> Result<Value<'js>> {
        let number = self.objects.len();
        self.objects.push(Value::new_undefined(self.ctx.clone()));
        self.objects[number] = make(self)?;
        Ok(self.objects[number].clone())
    }

    fn big_int(&self, digits: &[u8]) -> Result<Value<'js>> {
        let digits = raw::new_string(self.ctx, digits)?;
        intrinsics(self.ctx)?.get::<_, Function>("BigInt")?.call((digits,))
    }

    fn object(&mut self) -> Result<Value<'js>> {
        let object = Object::new(self.ctx.clone())?;
        self.objects.push(object.clone().into_value());
        self.properties(object)
    }

    fn array(&mut self, length: u32, dense: bool) -> Result<Value<'js>> {
        let array = Array::new(self.ctx.clone())?.into_object();
        self.objects.push(array.clone().into_value());
        if dense {
            for index in 0..length {
                raw::define_element(&array, index, &self.value()?)?;
            }
        } else {
            array.set("length", f64::from(length))?;
        }
        self.properties(array)
    }

    fn properties(&mut self, object: Object<'js>) -> Result<Value<'js>> {
        loop {
            let number = match self.next() {
                Token::Name(name) => {
                    Key::new(self.ctx, name)?.define(&object, &self.value()?, true)?;
                    continue;
                }
                Token::NumberedName(name) => {
                    self.names.push(Key::new(self.ctx, name)?);
                    self.names.len() - 1
                }
                Token::SeenName(number) => number,
                _ => return Ok(object.into_value()),
            };
            let value = self.value()?;
            self.names[number].define(&object, &value, true)?;
        }
    }

    fn buffer(&self, buffer: &Buffer) -> Result<Value<'js>> {
        match buffer {
            Buffer::Shared(shared) => shared.attach(self.ctx),
            Buffer::Copied { bytes, resizable_to } => {
                let fixed = ArrayBuffer::new_copy(self.ctx.clone(), bytes)?.into_value();
                resizable_to
                    .map_or(Ok(fixed.clone()), |most| helper(self.ctx, "resizable", (fixed, most)))
            }
        }
    }

    fn standard(&mut self) -> Result<Value<'js>> {
        let object =
            self.numbered(|reader| helper(reader.ctx, "create", (Rest(reader.list()?),)))?;
        let contents = self.list()?;
        if !contents.is_empty() {
            helper::<()>(self.ctx, "fill", (object.clone(), contents))?;
        }
        Ok(object)
    }

    fn list(&mut self) -> Result<Vec<Value<'js>>> {
        let mut values = Vec::new();
        while !matches!(self.peek().0, Token::End) {
            values.push(self.value()?);
        }
        self.next();
        Ok(values)
    }

    fn host(&mut self) -> Result<Value<'js>> {
        let stand_in = self.value()?;
        match hook(self.hooks, "revive")? {
            Some(revive) => revive.call((stand_in,)),
            None => Err(Exception::throw_type(self.ctx, "Unable to deserialize cloned data.")),
        }
    }
}
