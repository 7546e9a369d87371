//! The memory of `SharedArrayBuffer`s, which outlives any one engine.
//!
//! QuickJS knows such memory only by the address of its first byte, so a count of its users is kept just before that.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rquickjs::{Context, Ctx, Error, Object, Result, Value, qjs};

use crate::script::ffi::heap::Budget;
use crate::script::ffi::raw;

/// Shared memory belongs to no one engine, so each counts all of it against its limit.
static BYTES_IN_USE: AtomicUsize = AtomicUsize::new(0);

#[repr(align(16))]
struct Header {
    users: AtomicUsize,
    layout: Layout,
}

/// Makes the engine allocate shared buffers here.
///
/// # Safety
/// The budget outlives the runtime, which has no shared buffer yet.
pub(in crate::script) unsafe fn share_buffers(realm: &Context, budget: &Rc<Budget>) {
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
    let fits = BYTES_IN_USE.load(Ordering::Relaxed) + layout.size() <= budget.limit();
    // SAFETY: the layout has room for a header, which is written before anyone else has the address.
    unsafe {
        let header: *mut Header = if fits { alloc::alloc(layout).cast() } else { ptr::null_mut() };
        if header.is_null() {
            budget.mark_exceeded();
            return ptr::null_mut();
        }
        BYTES_IN_USE.fetch_add(layout.size(), Ordering::Relaxed);
        header.write(Header { users: AtomicUsize::new(1), layout });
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
            let layout = (*header).layout;
            BYTES_IN_USE.fetch_sub(layout.size(), Ordering::Relaxed);
            alloc::dealloc(header.cast(), layout);
        }
    }
}

/// A use of shared memory, on its way between engines.
#[derive(Debug)]
pub(super) struct SharedBuffer {
    data: *mut u8,
    length: qjs::size_t,
}

// SAFETY: Rust touches only the count, which is atomic.
unsafe impl Send for SharedBuffer {}
// SAFETY: as for `Send`.
unsafe impl Sync for SharedBuffer {}

impl SharedBuffer {
    /// Throws unless `buffer` is a `SharedArrayBuffer`.
    pub(super) fn of(buffer: &Object<'_>) -> Result<Self> {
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

    pub(super) fn attach<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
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
