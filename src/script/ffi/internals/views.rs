//! Makes a typed array tell of each use of an element, for the [`watch`](crate::script::engine::watch).
//!
//! QuickJS reaches the elements directly if an object is of a typed array's class. So a watched one is *disguised*: it gets
//! a class whose hooks report the use and then carry it out. To the engine's functions it is then a mere array-like.

use std::ffi::c_int;
use std::mem::offset_of;
use std::ops::{Range, RangeInclusive};
use std::ptr::NonNull;

use rquickjs::{Ctx, Error, Result, Value, qjs};

use super::objects::{DATA_VIEW, FIRST_TYPED_ARRAY, View};
use super::sizes::{ARRAY_BUFFER, Elements, IS_DENSE, Object, SHARED_ARRAY_BUFFER, WIDTHS};
use super::{ListHead, steps_until_poll};
use crate::script::engine::watch::{self, Usage};
use crate::script::ffi::raw::{self, borrow};
use crate::script::{Engine, Held};

const TYPED_ARRAYS: Range<qjs::JSClassID> = FIRST_TYPED_ARRAY..DATA_VIEW;
pub(super) const MEMORY: RangeInclusive<qjs::JSClassID> = ARRAY_BUFFER..=DATA_VIEW;

/// An atom with this bit is an index.
const IS_INDEX: qjs::JSAtom = 1 << 31;

/// The start of `JSArrayBuffer`.
#[repr(C)]
struct Buffer {
    length: c_int,
    most: c_int,
    flags: [bool; 3],
    start: usize,
    views: ListHead,
}

static HOOKS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
    get_own_property: Some(get_own_property),
    get_own_property_names: Some(get_own_property_names),
    delete_property: None,
    define_own_property: Some(define_own_property),
    has_property: None,
    get_property: None,
    set_property: Some(set_property),
};

/// One runtime's classes for disguised views, one for each class of typed array.
#[derive(Clone, Copy)]
pub(in crate::script) struct Disguises {
    /// How far each lies behind the class that it stands for.
    distance: qjs::JSClassID,
}

/// A view that has its own class back when this is dropped. It must not be freed before, so this holds it.
pub(in crate::script) struct Disguised {
    _view: Held,
    object: *mut Object<Elements>,
    class: qjs::JSClassID,
}

/// Whether this is an `ArrayBuffer`, a `SharedArrayBuffer` or a view of one, and is not disguised.
pub(in crate::script) fn is_memory(value: &Value<'_>) -> bool {
    MEMORY.contains(&raw::class_id(value))
}

pub(in crate::script) fn is_buffer(value: &Value<'_>) -> bool {
    matches!(raw::class_id(value), ARRAY_BUFFER | SHARED_ARRAY_BUFFER)
}

/// # Safety
/// `object` is a live typed array, and `class` is its own or the disguise for that.
unsafe fn set_class(object: *mut Object<Elements>, class: qjs::JSClassID) {
    let dense = if TYPED_ARRAYS.contains(&class) { IS_DENSE } else { 0 };
    // SAFETY: the caller vouches for both. The engine looks at a class's hooks only if an object is not dense.
    unsafe {
        ((*object).class, (*object).flags) = (class as u16, (*object).flags & !IS_DENSE | dense)
    };
}

impl Disguises {
    pub(in crate::script) fn new(ctx: &Ctx<'_>) -> Result<Self> {
        let class = qjs::JSClassDef {
            class_name: c"TypedArray".as_ptr(),
            finalizer: None,
            gc_mark: None,
            call: None,
            exotic: (&raw const HOOKS).cast_mut(),
        };
        let (runtime, mut distance) = (raw::runtime_of(ctx), 0);
        for own in TYPED_ARRAYS {
            // SAFETY: the engine copies `class` and its name, and only reads `HOOKS`. It numbers its classes in a row.
            unsafe {
                let id = qjs::JS_NewClassID(runtime, &mut 0);
                if qjs::JS_NewClass(runtime, id, &class) != 0 {
                    return Err(Error::Allocation);
                }
                distance = id - own;
            }
        }
        Ok(Self { distance })
    }

    /// The class that a value has when it is not disguised.
    fn own_class(self, value: &Value<'_>) -> qjs::JSClassID {
        let class = raw::class_id(value);
        class.checked_sub(self.distance).filter(|own| TYPED_ARRAYS.contains(own)).unwrap_or(class)
    }

    pub(in crate::script) fn hides(self, value: &Value<'_>) -> bool {
        self.own_class(value) != raw::class_id(value)
    }

    /// The addresses of a buffer's bytes, or of a view's.
    pub(in crate::script) fn addresses_of(self, value: &Value<'_>) -> Option<Range<usize>> {
        if !MEMORY.contains(&self.own_class(value)) {
            return None;
        }
        // SAFETY: that is the data of these classes, unless their constructor is still at work. A view keeps its buffer.
        unsafe {
            if is_buffer(value) {
                let buffer =
                    data_of::<Buffer>(qjs::JS_VALUE_GET_PTR(value.as_raw()).addr()).as_ref()?;
                return Some(buffer.start..buffer.start + buffer.length as usize);
            }
            let view = data_of::<View>(qjs::JS_VALUE_GET_PTR(value.as_raw()).addr()).as_ref()?;
            Some(addresses(view))
        }
    }

    /// Disguises each typed array that shares its buffer with `view`, and whose addresses are wanted.
    pub(in crate::script) fn put_on_all(
        self,
        view: &Value<'_>,
        is_wanted: impl Fn(&Range<usize>) -> bool,
        disguised: &mut Vec<Disguised>,
    ) {
        if !TYPED_ARRAYS.contains(&raw::class_id(view)) {
            return;
        }
        let engine = Engine::of(view.ctx());
        // SAFETY: every link of a buffer's ring but the head is in a live view. Nothing here frees an object. Without a
        // marker, the collector takes a disguised view's buffer to be in use, which it is.
        unsafe {
            let own = data_of::<View>(qjs::JS_VALUE_GET_PTR(view.as_raw()).addr());
            let head = &raw mut (*data_of::<Buffer>((*own).object_and_buffer[1])).views;
            let mut link = (*head).next;
            while link != head {
                let other = &*link.byte_sub(offset_of!(View, link)).cast::<View>();
                let object = other.object_and_buffer[0] as *mut Object<Elements>;
                let class = (*object).class.into();
                if TYPED_ARRAYS.contains(&class) && is_wanted(&addresses(other)) {
                    let value =
                        borrow(view.ctx(), qjs::JS_MKPTR(qjs::JS_TAG_OBJECT, object.cast()));
                    disguised.push(Disguised { _view: engine.hold(&value), object, class });
                    set_class(object, class + self.distance);
                }
                link = (*link).next;
            }
        }
    }
}

impl Drop for Disguised {
    fn drop(&mut self) {
        // SAFETY: the view is held, and the engine drops these before it lets go of what is held.
        unsafe { set_class(self.object, self.class) };
    }
}

/// # Safety
/// `object` is the address of a live object whose data starts with a pointer.
unsafe fn data_of<Data>(object: usize) -> *mut Data {
    // SAFETY: the caller vouches for it.
    unsafe { (*(object as *const Object<*mut Data>)).data }
}

/// # Safety
/// `view` is that of a live object.
unsafe fn addresses(view: &View) -> Range<usize> {
    // SAFETY: a view keeps its buffer alive.
    let buffer = unsafe { &*data_of::<Buffer>(view.object_and_buffer[1]) };
    let [offset, length] = view.offset_and_length.map(|it| it as usize);
    let end = if view.tracks_length { buffer.length as usize } else { offset + length };
    buffer.start + offset..buffer.start + end
}

/// Reports the use of an element of a disguised view, if `name` is an index. Returns the view's own class.
fn report(view: &Value<'_>, name: qjs::JSAtom, usage: Usage) -> Option<qjs::JSClassID> {
    let disguises = Engine::of(view.ctx()).watch.disguises().filter(|_| name & IS_INDEX != 0)?;
    let (class, all) = (disguises.own_class(view), disguises.addresses_of(view)?);
    let width = WIDTHS[(class - FIRST_TYPED_ARRAY) as usize];
    let start = all.start + (name & !IS_INDEX) as usize * width;
    watch::report(view.ctx(), || Some(start..all.end.min(start + width)), usage);
    Some(class)
}

/// # Safety
/// The engine has passed both to a hook, and the result does not outlive its call.
unsafe fn hooked<'js>(context: *mut qjs::JSContext, object: qjs::JSValue) -> Value<'js> {
    // SAFETY: the caller vouches for them.
    unsafe { borrow(&Ctx::from_raw(NonNull::new_unchecked(context)), object) }
}

unsafe extern "C" fn get_own_property(
    context: *mut qjs::JSContext,
    descriptor: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    name: qjs::JSAtom,
) -> c_int {
    // SAFETY: the engine passes a disguised view, which the report may reveal. Getting an element runs no script.
    unsafe {
        let Some(own) = report(&hooked(context, object), name, Usage::Read) else { return 0 };
        let (view, class) = (qjs::JS_VALUE_GET_PTR(object).cast(), qjs::JS_GetClassID(object));
        set_class(view, own);
        let found = qjs::JS_GetOwnProperty(context, descriptor, object, name);
        set_class(view, class);
        found
    }
}

unsafe extern "C" fn get_own_property_names(
    context: *mut qjs::JSContext,
    names: *mut *mut qjs::JSPropertyEnum,
    count: *mut u32,
    object: qjs::JSValue,
) -> c_int {
    // SAFETY: the engine passes a disguised view, and takes over the table. An index needs no atom to be made.
    unsafe {
        let length = (*qjs::JS_VALUE_GET_PTR(object).cast::<Object<Elements>>()).data.count;
        let size = size_of::<qjs::JSPropertyEnum>() * length.max(1) as usize;
        let table = qjs::js_malloc(context, size as _).cast::<qjs::JSPropertyEnum>();
        if table.is_null() {
            return -1;
        }
        for index in 0..length {
            table
                .add(index as usize)
                .write(qjs::JSPropertyEnum { is_enumerable: true, atom: index | IS_INDEX });
        }
        (*names, *count) = (table, length);
        0
    }
}

unsafe extern "C" fn define_own_property(
    context: *mut qjs::JSContext,
    object: qjs::JSValue,
    name: qjs::JSAtom,
    value: qjs::JSValue,
    getter: qjs::JSValue,
    setter: qjs::JSValue,
    flags: c_int,
) -> c_int {
    // SAFETY: the engine passes live values, which this call only borrows too.
    unsafe {
        let view = hooked(context, object);
        report(&view, name, Usage::Write);
        watch::revealed_with_conversions(view.ctx(), || {
            qjs::JS_DefineProperty(context, object, name, value, getter, setter, flags)
        })
    }
}

unsafe extern "C" fn set_property(
    context: *mut qjs::JSContext,
    object: qjs::JSValue,
    name: qjs::JSAtom,
    value: qjs::JSValue,
    receiver: qjs::JSValue,
    flags: c_int,
) -> c_int {
    // SAFETY: the engine passes live values, and the call consumes the reference that is made for it. The receiver is
    // the view, or an object that inherits from it.
    unsafe {
        let view = hooked(context, object);
        report(&view, name, Usage::Write);
        let value = qjs::JS_DupValue(context, value);
        let (ctx, steps) = (view.ctx(), steps_until_poll(view.ctx()));
        let set = || qjs::JS_SetProperty(context, receiver, name, value);
        let status = watch::revealed_with_conversions(ctx, set);
        // That call throws if the property is read-only, which a sloppy assignment does not.
        let is_refused = status < 0 && name & IS_INDEX == 0 && steps_until_poll(ctx) == steps;
        if is_refused && !throws_if_refused(ctx, flags) {
            ctx.catch();
            return 0;
        }
        status
    }
}

fn throws_if_refused(ctx: &Ctx<'_>, flags: c_int) -> bool {
    let has = |flag| flags as u32 & flag != 0;
    has(qjs::JS_PROP_THROW)
        || has(qjs::JS_PROP_THROW_STRICT) && Engine::of(ctx).jobs.is_in_strict_code(ctx)
}
