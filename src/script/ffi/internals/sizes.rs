//! How large a value is, found at once and without running a script.

use rquickjs::{Value, qjs};

use super::ListHead;
use super::objects::{
    Collection, CollectionIterator, DATA_VIEW, FIRST_TYPED_ARRAY, MAP, MAP_ITERATOR, SET,
    SET_ITERATOR,
};
use crate::script::ffi::raw;

const ARRAY: qjs::JSClassID = 2;
const REGEXP: qjs::JSClassID = 19;
pub(super) const ARRAY_BUFFER: qjs::JSClassID = 20;
pub(super) const SHARED_ARRAY_BUFFER: qjs::JSClassID = 21;

/// The bytes in an element, for each class of typed array.
pub(super) const WIDTHS: [usize; (DATA_VIEW - FIRST_TYPED_ARRAY) as usize] =
    [1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8];

/// `JSObject`, whose end depends on its class.
#[repr(C)]
pub(super) struct Object<Data> {
    link: ListHead,
    pub(super) flags: u16,
    pub(super) class: u16,
    shape: usize,
    properties: *const qjs::JSValue,
    weak_references: usize,
    pub(super) data: Data,
}

/// Of the flags: its elements are plain values, side by side.
pub(super) const IS_DENSE: u16 = 1 << 4;

#[repr(C)]
pub(super) struct Elements {
    capacity_and_start: [usize; 2],
    pub(super) count: u32,
}

#[repr(C)]
struct NativeFunction {
    realm: usize,
    address: usize,
    length_and_kind: [u8; 2],
    variant: u16,
}

#[repr(C)]
struct Pattern {
    source: usize,
    program: *const Program,
}

/// A `JSString` that holds a compiled regular expression.
#[repr(C)]
struct Program {
    length: u32,
    hash_and_kinds: u32,
    next_in_bucket: u32,
    weak_references: usize,
    /// The code, which starts with the flags, or else a pointer to it.
    contents: [usize; 0],
}

const IS_INDIRECT: u32 = 2 << 28;
const IS_STICKY: u16 = 1 << 5;

/// Strings and ropes start with their length, in this many bits.
const LENGTH_BITS: u32 = u32::MAX >> 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::script) enum Size {
    /// In UTF-16 code units.
    String(usize),
    /// An array without holes or getters.
    DenseArray(usize),
    SparseArray(usize),
    /// Elements, and the bytes in each.
    TypedArray(usize, usize),
    /// In bytes.
    Buffer(usize),
    /// A `Map` or a `Set`, or the one behind an iterator.
    Collection(usize),
    /// In bytes.
    BigInt(usize),
    Other,
}

impl Size {
    pub(in crate::script) fn of(value: &Value<'_>) -> Self {
        let raw = value.as_raw();
        // SAFETY: the tag or the class says which struct the live value points to. Those of a string, a rope, a BigInt
        // and a buffer start with their length.
        unsafe {
            let start = qjs::JS_VALUE_GET_PTR(raw);
            match qjs::JS_VALUE_GET_TAG(raw) {
                qjs::JS_TAG_STRING | qjs::JS_TAG_STRING_ROPE => {
                    return Self::String((*start.cast::<u32>() & LENGTH_BITS) as usize);
                }
                qjs::JS_TAG_BIG_INT => {
                    return Self::BigInt(*start.cast::<u32>() as usize * size_of::<u32>());
                }
                _ => {}
            }
            let (array, boxed) =
                (start.cast::<Object<Elements>>(), start.cast::<Object<*const ()>>());
            match qjs::JS_GetClassID(raw) {
                ARRAY if (*array).flags & IS_DENSE != 0 => {
                    Self::DenseArray((*array).data.count as usize)
                }
                ARRAY => Self::SparseArray(raw::length_of(value).unwrap_or(0)),
                class @ FIRST_TYPED_ARRAY..DATA_VIEW => Self::TypedArray(
                    (*array).data.count as usize,
                    WIDTHS[(class - FIRST_TYPED_ARRAY) as usize],
                ),
                ARRAY_BUFFER | SHARED_ARRAY_BUFFER => {
                    Self::Buffer(*(*boxed).data.cast::<u32>() as usize)
                }
                MAP | SET => Self::Collection((*(*boxed).data.cast::<Collection>()).count as usize),
                MAP_ITERATOR | SET_ITERATOR => {
                    let collection = (*(*boxed).data.cast::<CollectionIterator>()).collection;
                    Self::of(&raw::borrow(value.ctx(), collection))
                }
                _ => Self::Other,
            }
        }
    }

    /// The number of its characters, elements or bytes.
    pub(in crate::script) fn count(self) -> usize {
        match self {
            Self::String(count)
            | Self::DenseArray(count)
            | Self::SparseArray(count)
            | Self::TypedArray(count, _)
            | Self::Buffer(count)
            | Self::Collection(count)
            | Self::BigInt(count) => count,
            Self::Other => 0,
        }
    }
}

/// Whether this is a regular expression with the flag `y`.
pub(in crate::script) fn is_sticky(value: &Value<'_>) -> bool {
    // SAFETY: that is the data of this class. The program is null until the constructor has compiled it.
    unsafe {
        if raw::class_id(value) != REGEXP {
            return false;
        }
        let pattern = qjs::JS_VALUE_GET_PTR(value.as_raw()).cast::<Object<Pattern>>();
        let program = (*pattern).data.program;
        if program.is_null() {
            return false;
        }
        let mut code = (&raw const (*program).contents).cast::<u16>();
        if (*program).hash_and_kinds & IS_INDIRECT != 0 {
            code = *code.cast();
        }
        code.read_unaligned() & IS_STICKY != 0
    }
}

/// The `lastIndex`, if this is a regular expression.
///
/// # Safety
/// `value` is alive.
pub(super) unsafe fn last_index(value: qjs::JSValue) -> Option<usize> {
    // SAFETY: that is its first property, which cannot be deleted or given a getter.
    unsafe {
        if qjs::JS_GetClassID(value) != REGEXP {
            return None;
        }
        let index = *(*qjs::JS_VALUE_GET_PTR(value).cast::<Object<()>>()).properties;
        let is_integer = qjs::JS_VALUE_GET_TAG(index) == qjs::JS_TAG_INT;
        Some(if is_integer { qjs::JS_VALUE_GET_INT(index).max(0) as usize } else { 0 })
    }
}

/// Tells the engine's own functions apart, and is the same in every realm.
///
/// # Safety
/// `function` is one of those, and alive.
pub(super) unsafe fn native_identity(function: qjs::JSValue) -> (usize, u16) {
    // SAFETY: that is the data of its class.
    unsafe {
        let object = qjs::JS_VALUE_GET_PTR(function).cast::<Object<NativeFunction>>();
        ((*object).data.address, (*object).data.variant)
    }
}
