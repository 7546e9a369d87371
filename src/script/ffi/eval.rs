//! Gives the code of `eval` and `new Function` the same repairs as that of a file.
//!
//! QuickJS compiles all text through one function pointer of the context, and ours goes in front of it. A direct `eval`
//! stays direct, since the engine's stack gets no frame for that.

use std::ffi::{CString, c_char, c_int};
use std::slice;
use std::sync::OnceLock;

use rquickjs::{Ctx, qjs};

use super::internals::{self, Evaluator};
use super::raw;
use crate::script::{Engine, Work};

/// The engine's own, which is the same for every context.
static EVALUATOR: OnceLock<Evaluator> = OnceLock::new();

pub(in crate::script) fn install(ctx: &Ctx<'_>) {
    let slot = internals::evaluator_of(ctx);
    // SAFETY: the slot is a field of a live context, and `evaluate` keeps the contract of the function that was there.
    unsafe {
        EVALUATOR.get_or_init(|| slot.read().expect("the context can evaluate"));
        slot.write(Some(evaluate));
    }
}

unsafe extern "C" fn evaluate(
    context: *mut qjs::JSContext,
    this: qjs::JSValue,
    code: *const c_char,
    length: usize,
    name: *const c_char,
    line: c_int,
    flags: c_int,
    scope: c_int,
) -> qjs::JSValue {
    let original = EVALUATOR.wait();
    let is_eval = matches!(
        flags as u32 & qjs::JS_EVAL_TYPE_MASK,
        qjs::JS_EVAL_TYPE_DIRECT | qjs::JS_EVAL_TYPE_INDIRECT
    );
    // SAFETY: the engine passes valid arguments. The name and the code that replace its own end in NUL, as those do, and
    // outlive the call.
    unsafe {
        let repair = |ctx: &Ctx<'_>| {
            Work::Compile.charge(ctx, length);
            let code = slice::from_raw_parts(code.cast(), length);
            let repaired = Engine::of(ctx).repairs.apply_to_eval(ctx, code)?;
            repaired.map(|(name, code)| Ok((CString::new(name)?, code))).transpose()
        };
        match if is_eval { raw::callback(context, repair) } else { Some(None) } {
            None => qjs::JS_EXCEPTION,
            Some(None) => original(context, this, code, length, name, line, flags, scope),
            Some(Some((name, mut code))) => {
                let length = code.len();
                code.push(0);
                original(
                    context,
                    this,
                    code.as_ptr().cast(),
                    length,
                    name.as_ptr(),
                    line,
                    flags,
                    scope,
                )
            }
        }
    }
}
