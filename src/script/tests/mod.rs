//! The engine's tests, and the minimal host that they run in.

mod clone;
mod costs;
mod determinism;
mod errors;
mod halt;
mod hosting;
mod jobs;
mod modules;
mod realms;

use std::thread;

use rquickjs::{Ctx, Result, Value};

use super::{
    Captured, Engine, Exports, Global, Options, Output, Source, Stream, THREAD_STACK_SIZE, Text,
    define_globals, evaluate,
};
use crate::event_loop::{Builder, Clock, EventLoop, Halt};

const GLOBALS: &[Global] = &[
    Global::new("log", "native:test"),
    Global::new("exit", "native:test"),
    Global::new("require", "native:test"),
    Global::new("queueMicrotask", "native:engine").enumerable(),
];

fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("log", |ctx: Ctx<'_>, text: Text| {
        Engine::of(&ctx).write(Stream::Stdout, (text.0 + "\n").as_bytes());
    })?;
    exports.function("exit", |ctx: Ctx<'_>| Engine::of(&ctx).context().halt(Halt::Exit(0)))?;
    exports.function("require", |ctx: Ctx<'js>, path: String| super::require::<Value>(&ctx, &path))
}

struct Bench {
    engine: Engine,
    output: Captured,
}

impl Bench {
    /// Runs `code` as the file `test.js`, with its microtasks.
    fn run(&self, code: &str) -> &Self {
        self.run_source(&Source::new("test.js", code))
    }

    fn run_source(&self, source: &Source) -> &Self {
        self.engine.run_callback(|ctx| evaluate(&ctx, source).map(drop));
        self
    }

    #[track_caller]
    fn prints(&self, lines: &[&str]) {
        assert_eq!(self.output.stderr(), "");
        assert_eq!(self.output.stdout().lines().collect::<Vec<_>>(), lines);
    }

    #[track_caller]
    fn reports(&self, lines: &[&str]) {
        assert_eq!(self.output.stderr().lines().collect::<Vec<_>>(), lines);
    }
}

/// Runs `test` with a new engine on the virtual clock.
fn bench<R: Send>(test: impl FnOnce(&Bench) -> R + Send) -> R {
    bench_with(EventLoop::builder().clock(Clock::Virtual), Options::default(), test)
}

fn bench_with<R: Send>(
    builder: Builder,
    options: Options,
    test: impl FnOnce(&Bench) -> R + Send,
) -> R {
    let run = || {
        let event_loop = builder.build();
        let (output, captured) = Output::capture();
        let engine = Engine::new(event_loop.context(), Options { output, ..options }).unwrap();
        engine.add_natives(&[("test", natives)]);
        engine.with(|ctx| define_globals(&ctx, GLOBALS)).unwrap();
        let result = test(&Bench { engine: engine.clone(), output: captured });
        engine.close();
        result
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(THREAD_STACK_SIZE).spawn_scoped(scope, run);
        thread.unwrap().join().unwrap_or_else(|payload| std::panic::resume_unwind(payload))
    })
}

/// Checks all that `code` prints.
#[track_caller]
fn check(code: &str, lines: &[&str]) {
    bench(|bench| bench.run(code).prints(lines));
}
