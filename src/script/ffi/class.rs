//! Rust values that live inside JavaScript objects.

use rquickjs::class::{JsClass, Readable};
use rquickjs::{Class, JsLifetime};

use crate::script::Opaque;

/// Implements `JsLifetime`, which rquickjs asks of every class, for `Name` or `Name<'js>`.
///
/// Only those two forms are accepted, and for them the trait's contract holds whatever the type contains.
macro_rules! js_lifetime {
    ($name:ident) => {
        #[allow(unsafe_code)]
        // SAFETY: it has no lifetime to change.
        unsafe impl rquickjs::JsLifetime<'_> for $name {
            type Changed<'to> = Self;
        }
    };
    ($name:ident<'js>) => {
        #[allow(unsafe_code)]
        // SAFETY: `Changed` is the same type with its one lifetime replaced.
        unsafe impl<'js> rquickjs::JsLifetime<'js> for $name<'js> {
            type Changed<'to> = $name<'to>;
        }
    };
}
pub(crate) use js_lifetime;

// SAFETY: it has no lifetime to change.
unsafe impl<T: 'static> JsLifetime<'_> for Opaque<T> {
    type Changed<'to> = Self;
}

/// The Rust value inside an object, for as long as the object is borrowed. `Class::borrow` would tie it to a guard.
#[inline]
pub(crate) fn contents<'a, 'js, C>(object: &'a Class<'js, C>) -> &'a C
where
    C: JsClass<'js, Mutable = Readable>,
{
    let contents: *const C = &*object.borrow();
    // SAFETY: the value is boxed inside the object, which `object` keeps alive. A `Readable` class is never borrowed
    // mutably, so the guard protects nothing.
    unsafe { &*contents }
}
