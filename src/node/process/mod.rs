//! `native:process`: what `process` needs from the system and the loop.

mod signals;

use std::env::consts;
use std::iter::repeat_n;
use std::path::Path;

use rquickjs::convert::List;
use rquickjs::{Ctx, Result};

pub(super) use self::signals::Listeners;
use super::Node;
use super::io::OVERLAY_UMASK;
use super::io::{Intent, Use};
use crate::event_loop::{Halt, Time};
use crate::platform;
use crate::run::Access;
use crate::script::{Exports, Held, Text};

pub(super) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.value("pid", std::process::id())?;
    exports.value("platform", in_nodes_words(consts::OS))?;
    exports.value("arch", in_nodes_words(consts::ARCH))?;
    exports.value("threadId", Node::of(exports.ctx()).thread.id)?;
    exports.value("hasChannel", std::env::var_os("NODE_CHANNEL_FD").is_some())?;
    exports.function("executable", executable)?;
    exports.function("parentPid", platform::parent_pid)?;
    exports.function("identity", || platform::identity().to_vec())?;
    exports.function("environment", environment)?;
    exports.function("sharedVariables", |ctx: Ctx<'_>| {
        let variables = Node::of(&ctx).thread.shared_variables.lock().clone();
        variables.into_iter().map(List).collect::<Vec<_>>()
    })?;
    exports.function("setSharedVariable", set_shared_variable)?;
    exports.function("cwd", cwd)?;
    exports.function("chdir", chdir)?;
    exports.function("umask", umask)?;
    exports
        .function("clock", |ctx: Ctx<'_>| Node::of(&ctx).engine.read_clock().as_nanos() as f64)?;
    exports.function("loopTimes", loop_times)?;
    exports.function("memory", memory)?;
    exports.function("cpuTime", || {
        platform::cpu_times().map(|time| time.as_micros() as f64).to_vec()
    })?;
    exports.function("activeResources", active_resources)?;
    exports.function("kill", signals::kill)?;
    exports.function("abort", signals::abort)?;
    exports.function("setPoolSize", |ctx: Ctx<'_>, Text(size): Text| {
        Node::of(&ctx).system.set_pool_size(&size)
    })?;
    exports.function("listen", signals::listen)?;
    exports.function("unlisten", signals::unlisten)?;
    exports.function("beginExit", |ctx: Ctx<'_>| Node::of(&ctx).is_exiting.set(true))?;
    exports.function("exit", |ctx: Ctx<'_>, code: f64| {
        Node::of(&ctx).cx.halt(Halt::Exit(code as i32))
    })?;
    exports.function("throwUncaught", |ctx: Ctx<'_>, error: Held, origin: String| {
        Node::of(&ctx).throw_uncaught(&error, &origin);
    })
}

fn in_nodes_words(name: &str) -> &str {
    match name {
        "macos" => "darwin",
        "windows" => "win32",
        "x86_64" => "x64",
        "x86" => "ia32",
        "aarch64" => "arm64",
        same => same,
    }
}

fn executable(ctx: Ctx<'_>) -> String {
    let path =
        std::env::current_exe().ok().filter(|_| Node::of(&ctx).settings.access != Access::Sealed);
    path.map_or_else(|| "renderloop".into(), |path| path.to_string_lossy().into_owned())
}

fn environment(ctx: Ctx<'_>) -> Vec<Vec<String>> {
    if Node::of(&ctx).settings.access == Access::Sealed {
        return Vec::new();
    }
    std::env::vars_os()
        .map(|(name, value)| [name, value].map(|text| text.to_string_lossy().into_owned()).to_vec())
        .collect()
}

fn set_shared_variable(ctx: Ctx<'_>, Text(name): Text, value: Option<Text>) {
    let node = Node::of(&ctx);
    node.cx.note_use(|uses| &mut uses.shared_memory);
    let mut variables = node.thread.shared_variables.lock();
    match value {
        Some(Text(value)) => variables.insert(name, value),
        None => variables.remove(&name),
    };
}

/// `None` if the folder has been removed.
fn cwd(ctx: Ctx<'_>) -> Option<String> {
    Some(Node::of(&ctx).system.files().cwd().ok()?.to_string_lossy().into_owned())
}

/// Returns the system's error number, or 0.
fn chdir(ctx: Ctx<'_>, Text(directory): Text) -> i32 {
    let node = Node::of(&ctx);
    node.before_using(|| Use::path(&directory, Intent::Find));
    node.before_using(|| Use::WorkingFolder);
    signals::error_number(node.system.files().chdir(Path::new(&directory)))
}

/// Returns the mask as it was. That of a sandbox is fixed, so a change gets `None`.
fn umask(ctx: Ctx<'_>, mask: Option<u32>) -> Option<u32> {
    match Node::of(&ctx).settings.access {
        Access::Full => Some(platform::umask(mask)),
        _ => mask.is_none_or(|mask| mask == OVERLAY_UMASK).then_some(OVERLAY_UMASK),
    }
}

fn loop_times(ctx: Ctx<'_>) -> List<(f64, f64)> {
    let pace = &Node::of(&ctx).pace;
    List((pace.loop_start().map_or(-1.0, Time::as_millis_f64), pace.idle().as_secs_f64() * 1e3))
}

fn memory(ctx: Ctx<'_>) -> List<(f64, f64)> {
    List((
        platform::resident_bytes().unwrap_or_default() as f64,
        Node::of(&ctx).engine.heap_bytes() as f64,
    ))
}

fn active_resources(ctx: Ctx<'_>) -> Vec<&'static str> {
    let node = Node::of(&ctx);
    let timers = repeat_n("Timeout", node.timers.referenced())
        .chain(repeat_n("Immediate", node.immediates.referenced()));
    node.resources.names().into_iter().chain(timers).collect()
}
