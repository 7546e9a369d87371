//! What iterators, views and async generators know of themselves, and no script can ask without changing them.

use std::ffi::{c_int, c_void};
use std::mem::offset_of;

use rquickjs::{Value, qjs};

use super::{ListHead, payload};
use crate::script::ffi::raw::{self, borrow};

pub(super) const FIRST_TYPED_ARRAY: qjs::JSClassID = 22;
pub(super) const DATA_VIEW: qjs::JSClassID = 34;
pub(super) const MAP: qjs::JSClassID = 36;
pub(super) const SET: qjs::JSClassID = 37;
pub(super) const MAP_ITERATOR: qjs::JSClassID = 44;
pub(super) const SET_ITERATOR: qjs::JSClassID = 45;
const ASYNC_GENERATOR: qjs::JSClassID = 60;

/// `JSMapIteratorData`.
#[repr(C)]
pub(super) struct CollectionIterator {
    /// `undefined` once it has ended.
    pub(super) collection: qjs::JSValue,
    kind: c_int,
    latest: *mut Record,
}

/// The start of `JSMapState`.
#[repr(C)]
pub(super) struct Collection {
    is_weak: bool,
    records: ListHead,
    pub(super) count: u32,
}

/// `JSMapRecord`.
#[repr(C)]
struct Record {
    users_and_deleted: u32,
    hash: u32,
    collection: usize,
    link: ListHead,
    next_in_bucket: usize,
    key: qjs::JSValue,
    value: qjs::JSValue,
}

const DELETED: u32 = 1 << 31;

/// `JSTypedArray`.
#[repr(C)]
pub(super) struct View {
    pub(super) link: ListHead,
    pub(super) object_and_buffer: [usize; 2],
    pub(super) offset_and_length: [u32; 2],
    pub(super) tracks_length: bool,
}

/// The start of `JSAsyncGeneratorData`.
#[repr(C)]
struct AsyncGenerator {
    object: usize,
    state: c_int,
}

const SUSPENDED_IN_YIELD_STAR: c_int = 2;

/// For an iterator of a `Map` or a `Set`: whether it gives `keys`, `values` or `entries`, and each key and value that it
/// has yet to pass.
pub(in crate::script) fn rest_of_iterator<'js>(
    iterator: &Value<'js>,
) -> Option<(&'static str, Vec<Vec<Value<'js>>>)> {
    let data = payload(iterator, &[MAP_ITERATOR, SET_ITERATOR])?.cast::<CollectionIterator>();
    let (ctx, mut rest) = (iterator.ctx(), Vec::new());
    // SAFETY: an iterator keeps its collection alive, and its latest record in the ring. Every link but the head is in a
    // record, which owns its key and value unless it was deleted. Nothing here runs a script or frees an object.
    unsafe {
        let collection = borrow(ctx, (*data).collection);
        if let Some(state) = payload(&collection, &[MAP, SET]) {
            let head = &raw mut (*state.cast::<Collection>()).records;
            let mut link = (*data).latest.as_ref().map_or((*head).next, |latest| latest.link.next);
            while link != head {
                let Record { users_and_deleted, key, value, .. } =
                    *link.byte_sub(offset_of!(Record, link)).cast();
                if users_and_deleted & DELETED == 0 {
                    let value = if raw::class_id(&collection) == SET { key } else { value };
                    rest.push(vec![borrow(ctx, key), borrow(ctx, value)]);
                }
                link = (*link).next;
            }
        }
        Some((["keys", "values", "entries"][(*data).kind as usize], rest))
    }
}

/// Whether this is a typed array or a `DataView` that grows and shrinks with its buffer.
pub(in crate::script) fn tracks_length(view: &Value<'_>) -> bool {
    let class = Some(raw::class_id(view)).filter(|id| (FIRST_TYPED_ARRAY..=DATA_VIEW).contains(id));
    let data: Option<*mut c_void> = payload(view, class.as_slice());
    // SAFETY: that is the data of these classes.
    data.is_some_and(|data| unsafe { (*data.cast::<View>()).tracks_length })
}

/// Whether this is an async generator that has passed on a value of `yield*`, and waits for the next request.
pub(in crate::script) fn is_delegating(generator: &Value<'_>) -> bool {
    // SAFETY: that is the data of this class.
    let state = |data: *mut c_void| unsafe { (*data.cast::<AsyncGenerator>()).state };
    payload(generator, &[ASYNC_GENERATOR]).map(state) == Some(SUSPENDED_IN_YIELD_STAR)
}
