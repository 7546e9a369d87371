//! The memory of `SharedArrayBuffer`s, which outlives any one engine.
//!
//! QuickJS knows such memory only by the address of its first byte, so a count of its users is kept just before that.

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rquickjs::{Context, Ctx, Error, Object, Result, Value, qjs};

use super::heap::Budget;
use super::raw;

/// How much shared memory a renderer's threads have allocated between them. Clones share the count.
///
/// Such memory is in no one engine's heap, so the limit applies to this total as it does to each heap.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedBytes(Arc<AtomicUsize>);

#[repr(align(16))]
struct Header {
    users: AtomicUsize,
    layout: Layout,
    counted_in: SharedBytes,
}

/// Makes the engine allocate shared buffers here.
///
/// # Safety
/// The budget outlives the runtime, which has no shared buffer yet.
pub(super) unsafe fn share_buffers(realm: &Context, budget: &Rc<Budget>) {
    let functions = qjs::JSSharedArrayBufferFunctions {
        sab_alloc: Some(allocate),
        sab_free: Some(release),
        sab_dup: Some(retain),
        sab_opaque: Rc::as_ptr(budget).cast_mut().cast(),
    };
    // SAFETY: the engine copies the table.
    unsafe { qjs::JS_SetSharedArrayBufferFunctions(realm.get_runtime_ptr(), &functions) };
}

unsafe extern "C" fn allocate(budget: *mut c_void, size: qjs::size_t) -> *mut c_void {
    // SAFETY: the runtime's allocator keeps the budget alive.
    let budget = unsafe { &*budget.cast::<Budget>() };
    let Ok(layout) =
        Layout::from_size_align(size_of::<Header>() + size as usize, align_of::<Header>())
    else {
        return ptr::null_mut();
    };
    let counted_in = budget.shared_bytes().clone();
    let fits =
        counted_in.0.fetch_add(layout.size(), Ordering::Relaxed) + layout.size() <= budget.limit();
    // SAFETY: the layout has room for a header, which is written before anyone else has the address.
    unsafe {
        let header: *mut Header = if fits { alloc::alloc(layout).cast() } else { ptr::null_mut() };
        if header.is_null() {
            counted_in.0.fetch_sub(layout.size(), Ordering::Relaxed);
            budget.mark_exceeded();
            return ptr::null_mut();
        }
        header.write(Header { users: AtomicUsize::new(1), layout, counted_in });
        header.add(1).cast()
    }
}

unsafe extern "C" fn retain(_: *mut c_void, data: *mut c_void) {
    // SAFETY: `data` came from `allocate`, and the caller is one of its users.
    unsafe { (*data.cast::<Header>().sub(1)).users.fetch_add(1, Ordering::Relaxed) };
}

unsafe extern "C" fn release(_: *mut c_void, data: *mut c_void) {
    // SAFETY: as in `retain`. The last user frees the block, after all that the others did to it.
    unsafe {
        let header = data.cast::<Header>().sub(1);
        if (*header).users.fetch_sub(1, Ordering::AcqRel) == 1 {
            let Header { layout, counted_in, .. } = header.read();
            counted_in.0.fetch_sub(layout.size(), Ordering::Relaxed);
            alloc::dealloc(header.cast(), layout);
        }
    }
}

/// A use of shared memory, on its way between engines.
#[derive(Debug)]
pub(in crate::script) struct SharedBuffer {
    data: *mut u8,
    length: qjs::size_t,
}

// SAFETY: Rust touches only the count, which is atomic.
unsafe impl Send for SharedBuffer {}
// SAFETY: as for `Send`.
unsafe impl Sync for SharedBuffer {}

impl SharedBuffer {
    /// Throws unless `buffer` is a `SharedArrayBuffer`.
    pub(in crate::script) fn of(buffer: &Object<'_>) -> Result<Self> {
        let mut length = 0;
        // SAFETY: a buffer that is no `ArrayBuffer` is shared. Its memory comes from `allocate`, and it is still a user.
        unsafe {
            if qjs::JS_IsArrayBuffer(buffer.as_raw()) {
                return Err(Error::new_from_js("ArrayBuffer", "SharedArrayBuffer"));
            }
            let data =
                qjs::JS_GetArrayBuffer(raw::context_of(buffer.ctx()), &mut length, buffer.as_raw());
            if data.is_null() {
                return Err(Error::Exception);
            }
            retain(ptr::null_mut(), data.cast());
            Ok(Self { data, length })
        }
    }

    pub(in crate::script) fn attach<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let context = raw::context_of(ctx);
        // SAFETY: the memory is that long, and the engine calls `retain` for the new buffer.
        unsafe {
            raw::own(
                ctx,
                qjs::JS_NewArrayBuffer(
                    context,
                    self.data,
                    self.length,
                    0,
                    None,
                    ptr::null_mut(),
                    true,
                ),
            )
        }
    }
}

impl Drop for SharedBuffer {
    fn drop(&mut self) {
        // SAFETY: `of` made this a user.
        unsafe { release(ptr::null_mut(), self.data.cast()) };
    }
}
