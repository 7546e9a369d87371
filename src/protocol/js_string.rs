//! A script's string, kept exactly.

use std::fmt::{self, Write};

use rquickjs::{Ctx, FromJs, IntoJs, Value};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Text that may hold lone surrogates, which a `String` cannot. It is shown with those escaped as in JSON.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct JsString(Vec<u8>);

enum Piece<'a> {
    Text(&'a str),
    Surrogate(u16),
}

impl JsString {
    /// As WTF-8: UTF-8 in which a lone surrogate is encoded as if it were a character.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// As a JSON string, with its quotes.
    pub(crate) fn to_json(&self) -> String {
        let mut json = String::from('"');
        for piece in self.pieces() {
            match piece {
                Piece::Text(text) => {
                    let quoted = serde_json::to_string(text).expect("a string makes valid JSON");
                    json += &quoted[1..quoted.len() - 1];
                }
                surrogate => _ = write!(json, "{surrogate}"),
            }
        }
        json + "\""
    }

    fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            if let [0xED, high @ 0xA0..=0xBF, low, after @ ..] = rest {
                rest = after;
                let bits = |byte: &u8| u16::from(byte & 0x3F);
                return Some(Piece::Surrogate(0xD000 | (bits(high) << 6) | bits(low)));
            }
            let text = rest.utf8_chunks().next().filter(|chunk| !chunk.valid().is_empty())?.valid();
            rest = &rest[text.len()..];
            Some(Piece::Text(text))
        })
    }
}

impl fmt::Display for Piece<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Surrogate(unit) => write!(f, "\\u{unit:x}"),
        }
    }
}

impl fmt::Display for JsString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|piece| piece.fmt(f))
    }
}

impl fmt::Debug for JsString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

impl From<&str> for JsString {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl<'js> FromJs<'js> for JsString {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> rquickjs::Result<Self> {
        Ok(Self(rquickjs::String::from_js(ctx, value)?.to_cstring()?.as_bytes().into()))
    }
}

impl<'js> IntoJs<'js> for JsString {
    fn into_js(self, ctx: &Ctx<'js>) -> rquickjs::Result<Value<'js>> {
        ctx.json_parse(self.to_json())
    }
}

impl Serialize for JsString {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_bytes(&self.0)
    }
}

/// Asked for bytes, serde_json gives a string's WTF-8.
impl<'de> Deserialize<'de> for JsString {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl Visitor<'_> for Bytes {
            type Value = JsString;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<JsString, E> {
                Ok(JsString(bytes.into()))
            }
        }
        input.deserialize_bytes(Bytes)
    }
}
