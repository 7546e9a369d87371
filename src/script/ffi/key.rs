//! Property keys, for the reads and definitions that rquickjs leaves out or makes slow.
//!
//! The calls here are sound for the reasons that [`raw`] gives.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use rquickjs::{Ctx, Error, Object, Result, Value, qjs};

use super::raw::{self, check, context_of, own};

#[derive(PartialEq, Eq, Hash)]
pub(in crate::script) struct Key<'js> {
    atom: qjs::JSAtom,
    context: *mut qjs::JSContext,
    /// The context lives at least this long.
    lifetime: PhantomData<Ctx<'js>>,
}

impl<'js> Key<'js> {
    pub(in crate::script) fn new(ctx: &Ctx<'js>, name: impl AsRef<[u8]>) -> Result<Self> {
        let name = name.as_ref();
        // The engine's quick look-up would read other bytes as Latin-1.
        if !name.is_ascii() {
            return Self::from_value(&raw::new_string(ctx, name)?);
        }
        // SAFETY: the engine reads that many bytes. `drop` frees the atom.
        let atom =
            unsafe { qjs::JS_NewAtomLen(context_of(ctx), name.as_ptr().cast(), name.len() as _) };
        Self::own(ctx, atom)
    }

    pub(in crate::script) fn from_value(name: &Value<'js>) -> Result<Self> {
        // SAFETY: see the module's note. `drop` frees the atom.
        Self::own(name.ctx(), unsafe { qjs::JS_ValueToAtom(context_of(name.ctx()), name.as_raw()) })
    }

    fn own(ctx: &Ctx<'js>, atom: qjs::JSAtom) -> Result<Self> {
        match atom {
            qjs::JS_ATOM_NULL => Err(Error::Exception),
            atom => Ok(Self { atom, context: context_of(ctx), lifetime: PhantomData }),
        }
    }

    pub(in crate::script) fn from_index(ctx: &Ctx<'js>, index: u32) -> Result<Self> {
        // SAFETY: see the module's note. `drop` frees the atom.
        Self::own(ctx, unsafe { qjs::JS_NewAtomUInt32(context_of(ctx), index) })
    }

    /// The keys that `Object.keys` would give.
    pub(in crate::script) fn enumerable_in(object: &Object<'js>) -> Result<Vec<Self>> {
        let (context, mut table, mut count) = (context_of(object.ctx()), ptr::null_mut(), 0);
        let flags = (qjs::JS_GPN_STRING_MASK | qjs::JS_GPN_ENUM_ONLY) as _;
        // SAFETY: on success the engine gives a table of that many atoms. The keys take them over, and it is freed.
        unsafe {
            check(qjs::JS_GetOwnPropertyNames(
                context,
                &mut table,
                &mut count,
                object.as_raw(),
                flags,
            ))?;
            let entries = slice::from_raw_parts(table, count as usize).iter();
            let keys =
                entries.map(|it| Self { atom: it.atom, context, lifetime: PhantomData }).collect();
            qjs::js_free(context, table.cast());
            Ok(keys)
        }
    }

    pub(in crate::script) fn to_string(&self, ctx: &Ctx<'js>) -> Result<rquickjs::String<'js>> {
        // SAFETY: see the module's note.
        unsafe { own(ctx, qjs::JS_AtomToString(self.context, self.atom)) }?.get()
    }

    /// `object[key]`.
    pub(in crate::script) fn get(&self, object: &Object<'js>) -> Result<Value<'js>> {
        // SAFETY: see the module's note.
        unsafe { own(object.ctx(), qjs::JS_GetProperty(self.context, object.as_raw(), self.atom)) }
    }

    pub(in crate::script) fn is_own_in(&self, object: &Object<'js>) -> Result<bool> {
        // SAFETY: see the module's note. The descriptor is optional.
        check(unsafe {
            qjs::JS_GetOwnProperty(self.context, ptr::null_mut(), object.as_raw(), self.atom)
        })
    }

    /// The value of the object's own property, unless it is missing or has a getter.
    pub(in crate::script) fn data_in(&self, object: &Object<'js>) -> Result<Option<Value<'js>>> {
        let mut found = MaybeUninit::<qjs::JSPropertyDescriptor>::uninit();
        // SAFETY: see the module's note. For a property that exists, it fills in three owned values.
        unsafe {
            let ctx = self.context;
            if !check(qjs::JS_GetOwnProperty(ctx, found.as_mut_ptr(), object.as_raw(), self.atom))?
            {
                return Ok(None);
            }
            let qjs::JSPropertyDescriptor { flags, value, getter, setter } = found.assume_init();
            let [value, _, _] = [value, getter, setter].map(|part| own(object.ctx(), part));
            (flags as u32 & qjs::JS_PROP_GETSET == 0).then_some(value).transpose()
        }
    }

    /// Defines a writable, configurable property. An object that forbids it stays as it is.
    pub(in crate::script) fn define(
        &self,
        object: &Object<'js>,
        value: &Value<'js>,
        enumerable: bool,
    ) -> Result<()> {
        let flags = qjs::JS_PROP_HAS_VALUE | qjs::JS_PROP_HAS_WRITABLE | qjs::JS_PROP_WRITABLE;
        self.define_with(object, value.as_raw(), qjs::JS_UNDEFINED, flags, enumerable)
    }

    /// Defines a configurable property with one function as its getter and its setter.
    pub(in crate::script) fn define_accessor(
        &self,
        object: &Object<'js>,
        both: &Object<'js>,
        enumerable: bool,
    ) -> Result<()> {
        let flags = qjs::JS_PROP_HAS_GET | qjs::JS_PROP_HAS_SET;
        self.define_with(object, qjs::JS_UNDEFINED, both.as_raw(), flags, enumerable)
    }

    fn define_with(
        &self,
        object: &Object<'js>,
        value: qjs::JSValue,
        accessor: qjs::JSValue,
        mut flags: u32,
        enumerable: bool,
    ) -> Result<()> {
        flags |=
            qjs::JS_PROP_HAS_CONFIGURABLE | qjs::JS_PROP_CONFIGURABLE | qjs::JS_PROP_HAS_ENUMERABLE;
        if enumerable {
            flags |= qjs::JS_PROP_ENUMERABLE;
        }
        let ctx = self.context;
        // SAFETY: see the module's note. It borrows all its arguments.
        check(unsafe {
            qjs::JS_DefineProperty(
                ctx,
                object.as_raw(),
                self.atom,
                value,
                accessor,
                accessor,
                flags as _,
            )
        })
        .map(drop)
    }
}

impl Drop for Key<'_> {
    fn drop(&mut self) {
        // SAFETY: this key owns a reference to the atom.
        unsafe { qjs::JS_FreeAtom(self.context, self.atom) };
    }
}
