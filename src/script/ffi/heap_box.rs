//! A box in the engine's heap, so that its content counts towards the memory limit and paces the collector.

use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;

use rquickjs::{Ctx, Error, Result, qjs};

/// Like a `Value`, it lasts for one use of the engine, or as long as the JavaScript object that it is put in.
pub(crate) struct HeapBox<'js, T> {
    value: NonNull<T>,
    runtime: *mut qjs::JSRuntime,
    /// The runtime lives at least this long.
    lifetime: PhantomData<(Ctx<'js>, T)>,
}

impl<'js, T> HeapBox<'js, T> {
    pub(crate) fn new(ctx: &Ctx<'js>, value: T) -> Result<Self> {
        Self::padded(ctx, value, 0)
    }

    /// A box that counts as `padding` bytes more, for memory that its owner keeps elsewhere.
    pub(crate) fn padded(ctx: &Ctx<'js>, value: T, padding: usize) -> Result<Self> {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= align_of::<qjs::JSValue>()) };
        let ctx = ctx.as_raw().as_ptr();
        // SAFETY: the context is live. A block has room for a `T`, and is aligned for the engine's own values.
        unsafe {
            let block =
                NonNull::new(qjs::js_malloc(ctx, size_of::<T>().saturating_add(padding) as _))
                    .ok_or(Error::Exception)?
                    .cast();
            block.write(value);
            Ok(Self { value: block, runtime: qjs::JS_GetRuntime(ctx), lifetime: PhantomData })
        }
    }
}

impl<T> Deref for HeapBox<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the block holds a value from `new` until `drop`.
        unsafe { self.value.as_ref() }
    }
}

impl<T> Drop for HeapBox<'_, T> {
    fn drop(&mut self) {
        // SAFETY: the value is dropped once, and the block goes back to the runtime that it came from.
        unsafe {
            self.value.drop_in_place();
            qjs::js_free_rt(self.runtime, self.value.as_ptr().cast());
        }
    }
}
