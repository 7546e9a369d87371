//! Lends the memory of a script's buffers to Rust.
//!
//! Two things could change that memory while it is lent.
//!
//! - This thread's script could write, resize or detach the buffer. So the borrower is a closure that must be `Send`
//!   and `Sync`. Nothing that leads to the engine is both (a `Ctx` is `Send`), and none of it is kept in a lock or a
//!   thread-local, so the closure cannot reach it.
//! - Another thread could write a `SharedArrayBuffer`. So that is read only with atomic loads, and a borrower that wants
//!   a plain slice gets a copy.

use std::borrow::Cow;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU8, Ordering};

use rquickjs::{ArrayBuffer, Object, TypedArray, qjs};

use crate::script::engine::watch::{Usage, report_whole, unwatched};

/// Lends the bytes of a `Uint8Array`, which are none if it is detached.
pub(crate) fn with_bytes<R>(
    array: &TypedArray<'_, u8>,
    read: impl FnOnce(&[u8]) -> R + Send + Sync,
) -> R {
    with_bytes_of_each([array], |[bytes]| read(bytes))
}

/// [`with_bytes`], for several arrays at once.
pub(crate) fn with_bytes_of_each<const N: usize, R>(
    arrays: [&TypedArray<'_, u8>; N],
    read: impl FnOnce([&[u8]; N]) -> R + Send + Sync,
) -> R {
    arrays.iter().for_each(|array| report_whole(array.as_value(), Usage::Read));
    let lent = arrays.map(|array| {
        if is_shared(array) {
            Cow::Owned(unwatched(array.ctx(), || with_live_bytes([array], |[live]| snapshot(live))))
        } else {
            // SAFETY: no other thread has this memory, and `read` cannot reach the engine.
            Cow::Borrowed(unsafe { memory_of(array).as_ref() })
        }
    });
    read(lent.each_ref().map(|bytes| &**bytes))
}

/// Lends the arrays' own memory, even if it is shared, for a borrower that reads too little of it to pay for a copy.
pub(crate) fn with_live_bytes<const N: usize, R>(
    arrays: [&TypedArray<'_, u8>; N],
    read: impl FnOnce([&[AtomicU8]; N]) -> R + Send + Sync,
) -> R {
    arrays.iter().for_each(|array| report_whole(array.as_value(), Usage::Read));
    // SAFETY: an `AtomicU8` is laid out as a `u8` and allows for other threads' writes. `read` cannot reach the engine,
    // which alone could move or free the memory.
    read(arrays.map(|array| unsafe { &*(memory_of(array).as_ptr() as *const [AtomicU8]) }))
}

/// Adds a part of the array to `copy`. Gives nothing if the array is too short, as a detached one is.
pub(crate) fn append_bytes(
    array: &TypedArray<'_, u8>,
    part: Range<usize>,
    copy: &mut Vec<u8>,
) -> Option<()> {
    if is_shared(array) {
        with_live_bytes([array], |[live]| live.get(part).map(|live| copy.extend(snapshot(live))))
    } else {
        with_bytes(array, |bytes| bytes.get(part).map(|bytes| copy.extend_from_slice(bytes)))
    }
}

/// Overwrites the start of the array. Gives nothing if the array is too short.
pub(crate) fn store_bytes(array: &TypedArray<'_, u8>, bytes: &[u8]) -> Option<()> {
    report_whole(array.as_value(), Usage::Write);
    if is_shared(array) {
        return with_live_bytes([array], |[live]| {
            let cells = live.get(..bytes.len())?.iter();
            cells.zip(bytes).for_each(|(cell, &byte)| cell.store(byte, Ordering::Relaxed));
            Some(())
        });
    }
    // SAFETY: no other thread has this memory, and no borrower does, since a borrower cannot reach an array.
    unsafe { memory_of(array).as_mut() }
        .get_mut(..bytes.len())
        .map(|start| start.copy_from_slice(bytes))
}

/// A copy of the bytes of an `ArrayBuffer` or a `SharedArrayBuffer`, unless it is detached.
pub(in crate::script) fn copy_bytes(buffer: &Object<'_>) -> Option<Vec<u8>> {
    let buffer = ArrayBuffer::from_object(buffer.clone())?;
    Some(with_bytes(&TypedArray::from_arraybuffer(buffer).ok()?, <[u8]>::to_vec))
}

fn snapshot(live: &[AtomicU8]) -> Vec<u8> {
    live.iter().map(|byte| byte.load(Ordering::Relaxed)).collect()
}

fn memory_of(array: &TypedArray<'_, u8>) -> NonNull<[u8]> {
    array.as_raw().unwrap_or_else(|| {
        array.ctx().catch();
        NonNull::slice_from_raw_parts(NonNull::dangling(), 0)
    })
}

fn is_shared(array: &TypedArray<'_, u8>) -> bool {
    let Ok(buffer) = array.arraybuffer() else {
        array.ctx().catch();
        return false;
    };
    // SAFETY: this reads the class of a live object.
    !unsafe { qjs::JS_IsArrayBuffer(buffer.as_value().as_raw()) }
}
