//! Takes numbers from the C library by name.

/// A table of these names, each with its number.
macro_rules! named {
    ($($(#[$condition:meta])* $name:ident)*) => {
        &[$($(#[$condition])* (stringify!($name), libc::$name as _)),*]
    };
}

/// A constant for each name, with one type on every system, and a table of them all.
macro_rules! constants {
    ($(#[$doc:meta])* $table:ident: $type:ty = $($name:ident)*) => {
        $(pub(crate) const $name: $type = libc::$name as _;)*

        $(#[$doc])*
        pub(crate) const $table: &[(&str, $type)] = &[$((stringify!($name), $name)),*];
    };
}

pub(super) use {constants, named};
