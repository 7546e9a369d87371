//! A closure that is stored in place when it is small, so that posting it allocates nothing.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};

use super::Context;

/// Five words: with its function pointer and ticket, a task then fills one cache line.
type Storage = MaybeUninit<[usize; 5]>;

/// A `FnOnce(&Context)` that stays on its thread.
///
/// With the closure first, here and in a task, it is always moved in the same aligned pieces.
#[repr(C)]
pub(super) struct Job {
    /// Holds an `F`, for the `F` that `consume` was instantiated with.
    storage: Storage,
    /// Moves the closure out, and calls it if there is a context.
    consume: unsafe fn(*mut Storage, Option<&Context>),
    not_send: PhantomData<*const ()>,
}

impl Job {
    #[inline]
    pub(super) fn new<F: FnOnce(&Context) + 'static>(work: F) -> Self {
        if fits::<F>() { Self::in_place(work) } else { Self::in_place(Box::new(work)) }
    }

    #[inline]
    fn in_place<F: FnOnce(&Context) + 'static>(work: F) -> Self {
        assert!(fits::<F>());
        let mut storage = Storage::uninit();
        // SAFETY: `Storage` is large and aligned enough for an `F`, as asserted above.
        unsafe { storage.as_mut_ptr().cast::<F>().write(work) };
        Self { storage, consume: consume::<F>, not_send: PhantomData }
    }

    #[inline]
    pub(super) fn run(self, cx: &Context) {
        let mut job = ManuallyDrop::new(self);
        // SAFETY: the storage holds the closure that `consume` expects, and `ManuallyDrop` keeps
        // `drop` from consuming it again.
        unsafe { (job.consume)(&raw mut job.storage, Some(cx)) }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        // SAFETY: the storage holds the closure that `consume` expects; `run` never gets here.
        unsafe { (self.consume)(&raw mut self.storage, None) }
    }
}

const fn fits<F>() -> bool {
    size_of::<F>() <= size_of::<Storage>() && align_of::<F>() <= align_of::<Storage>()
}

/// # Safety
///
/// `storage` must hold an `F`, which must not be used afterwards.
unsafe fn consume<F: FnOnce(&Context)>(storage: *mut Storage, cx: Option<&Context>) {
    // SAFETY: the caller's promise.
    let work = unsafe { storage.cast::<F>().read() };
    if let Some(cx) = cx {
        work(cx);
    }
}

/// A [`Job`] whose closure may cross threads.
pub(super) struct SendJob(Job);

// SAFETY: the only constructor takes a `Send` closure, and a `Job` holds nothing else.
unsafe impl Send for SendJob {}

impl SendJob {
    #[inline]
    pub(super) fn new<F: FnOnce(&Context) + Send + 'static>(work: F) -> Self {
        Self(Job::new(work))
    }

    #[inline]
    pub(super) fn into_local(self) -> Job {
        self.0
    }
}
