//! `native:atomics`: the waiters of `Atomics.wait`.
//!
//! The engine's own wait could be neither halted nor simulated. Here a waiter sleeps on its loop's clock, in short
//! spells, until a notification has taken it off the list.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rquickjs::{Ctx, Function, Result, TypedArray};

use crate::node::Node;
use crate::script::{Exports, Held, with_live_bytes};
use crate::web::script_delay;

const FIRST_SPELL: Duration = Duration::from_micros(20);
const LONGEST_SPELL: Duration = Duration::from_millis(1);

/// The address that each waiting thread waits on, and the thread's id, oldest first. All threads share it.
pub(in crate::node) type Waiters = Arc<Mutex<Vec<(usize, u64)>>>;

/// The engine's `Atomics`, whose global has made way for a lazy one.
pub(in crate::node) struct EngineAtomics(pub Held);

pub(in crate::node) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.value("Atomics", &Node::of(exports.ctx()).engine.state::<EngineAtomics>().0)?;
    exports.function("wait", wait)?;
    exports.function("notify", notify)
}

fn address_of(cell: &TypedArray<'_, u8>) -> usize {
    with_live_bytes([cell], |[bytes]| bytes.as_ptr().addr())
}

/// The thread joins the list before it looks at the value, so no notification can fall between the two.
fn wait(
    ctx: Ctx<'_>,
    cell: TypedArray<'_, u8>,
    is_unchanged: Function<'_>,
    millis: f64,
) -> Result<&'static str> {
    let node = Node::of(&ctx);
    let (cx, waiters, me) = (&node.cx, &node.thread.waiters, (address_of(&cell), node.thread.id));
    waiters.lock().push(me);
    let is_unchanged = is_unchanged.call(());
    let (end, mut spell) = (cx.now() + script_delay(millis), FIRST_SPELL);
    while matches!(is_unchanged, Ok(true))
        && cx.now() < end
        && !cx.is_halted()
        && waiters.lock().contains(&me)
    {
        cx.block_for(spell.min(end - cx.now()));
        node.attend_to_buffers();
        spell = LONGEST_SPELL.min(spell * 2);
    }
    let was_notified = waiters.lock().extract_if(.., |waiter| *waiter == me).count() == 0;
    Ok(match (was_notified, is_unchanged?) {
        (true, _) => "ok",
        (false, true) => "timed-out",
        (false, false) => "not-equal",
    })
}

fn notify(ctx: Ctx<'_>, cell: TypedArray<'_, u8>, count: f64) -> usize {
    let (waiters, address) = (Node::of(&ctx).thread.waiters.clone(), address_of(&cell));
    waiters.lock().extract_if(.., |(awaited, _)| *awaited == address).take(count as usize).count()
}
