//! Says which operator the interpreter is carrying out, for the few whose work grows with their operands.

use rquickjs::{Ctx, qjs};

use super::{
    ASYNC_FUNCTION, ASYNC_GENERATOR_FUNCTION, BYTECODE_FUNCTION, JobQueue, RuntimePart, StackFrame,
};

const GENERATOR_FUNCTION: qjs::JSClassID = 17;

// The engine's opcodes.
const APPEND: u8 = 81;
const COPY_DATA_PROPERTIES: u8 = 82;
const FOR_IN_START: u8 = 125;
const MULTIPLY: u8 = 153;
const DIVIDE: u8 = 154;
const REMAINDER: u8 = 155;
const SUBTRACT: u8 = 157;
const SHIFT_LEFT: u8 = 158;
const SHIFT_RIGHT: u8 = 159;
const POWER: u8 = 164;

// The operand that follows `COPY_DATA_PROPERTIES`.
const IN_LITERAL: u8 = 6;
const IN_PATTERN: u8 = 68;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::script) enum Operator {
    /// `...` in an array or a call.
    Spread,
    /// `...` in an object, or `for (… in …)`.
    Properties,
    /// Any but `+`, which also joins strings.
    Arithmetic,
}

/// Null unless the frame runs bytecode.
///
/// # Safety
/// The frame is null, or on the stack of a live runtime.
pub(super) unsafe fn program_counter(frame: *const StackFrame) -> *const u8 {
    // SAFETY: every frame has a function, and one of bytecode has a program counter.
    unsafe {
        let is_bytecode = !frame.is_null()
            && matches!(
                qjs::JS_GetClassID((*frame).function),
                BYTECODE_FUNCTION | GENERATOR_FUNCTION | ASYNC_FUNCTION | ASYNC_GENERATOR_FUNCTION
            );
        if is_bytecode { (*frame).program_counter } else { std::ptr::null() }
    }
}

/// The interpreter of one runtime.
#[derive(Clone, Copy)]
pub(in crate::script::ffi) struct Interpreter(*const RuntimePart);

impl Interpreter {
    /// # Safety
    /// The runtime is alive.
    pub(in crate::script::ffi) unsafe fn operator(self) -> Option<Operator> {
        // SAFETY: the frames of the stack are alive, and one of bytecode has a program counter. Unless that is null it
        // points into the function's block, behind its header, and these operators set it to their own end.
        let code = unsafe {
            let counter = program_counter((*self.0).current_frame);
            if counter.is_null() {
                return None;
            }
            counter.sub(2).cast::<[u8; 2]>().read()
        };
        match code {
            [COPY_DATA_PROPERTIES, IN_LITERAL | IN_PATTERN] | [_, FOR_IN_START] => {
                Some(Operator::Properties)
            }
            [_, APPEND] => Some(Operator::Spread),
            [_, MULTIPLY | DIVIDE | REMAINDER | SUBTRACT | SHIFT_LEFT | SHIFT_RIGHT | POWER] => {
                Some(Operator::Arithmetic)
            }
            _ => None,
        }
    }
}

impl JobQueue {
    pub(in crate::script::ffi) fn interpreter(&self, ctx: &Ctx<'_>) -> Interpreter {
        Interpreter(self.part(ctx))
    }

    /// The operator that has called the running code, or has just called one of the engine's own functions.
    pub(in crate::script) fn operator(&self, ctx: &Ctx<'_>) -> Option<Operator> {
        // SAFETY: the context proves that its runtime is alive.
        unsafe { self.interpreter(ctx).operator() }
    }
}
