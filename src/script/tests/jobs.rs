use rquickjs::Function;

use super::{bench, bench_with, check};
use crate::event_loop::{Clock, EventLoop};
use crate::script::{Options, Source, evaluate};
use crate::trace::{Kind, Recording, Tracer, What};

#[test]
fn microtasks_and_promise_jobs_share_one_queue() {
    check(
        "Promise.resolve().then(() => { log(1); queueMicrotask(() => log(4)) });
         queueMicrotask(() => log(2));
         (async () => { await 0; log(3) })();",
        &["1", "2", "3", "4"],
    );
}

#[test]
fn an_error_in_a_microtask_is_reported_and_the_rest_run() {
    bench(|bench| {
        bench.engine.on_uncaught(|ctx, error| {
            ctx.globals().get::<_, Function>("log").unwrap().call((error,)).unwrap()
        });
        bench.run("queueMicrotask(() => { throw 'thrown' }); queueMicrotask(() => log('next'))");
        bench.prints(&["thrown", "next"]);
    });
}

#[test]
fn a_checkpoint_inside_a_microtask_does_nothing() {
    check(
        "queueMicrotask(() => { require('native:engine').checkpoint(); log(1) }); queueMicrotask(() => log(2))",
        &["1", "2"],
    );
}

#[test]
fn a_callback_is_followed_by_a_checkpoint_only_on_an_empty_stack() {
    let dispatch = "require('native:engine').invoke(() => queueMicrotask(() => log('microtask'))); log('after')";
    check(dispatch, &["after", "microtask"]);
    bench(|bench| {
        bench
            .engine
            .run_builtin(|ctx| evaluate(&ctx, &Source::new("builtin.js", dispatch)).map(drop));
        bench.prints(&["microtask", "after"]);
    });
}

#[test]
fn rejections_wait_for_the_host_in_order() {
    check(
        "const take = () => log(require('native:engine').takeRejections().map((r) => r.reason + ':' + r.handled));
         const all = Array.from({ length: 6 }, (_, i) => Promise.reject(i));
         all[2].catch(() => {});
         take();
         Promise.reject(6);
         all[4].catch(() => {});
         take();
         take();",
        &["0:false,1:false,3:false,4:false,5:false", "4:true,6:false", ""],
    );
}

#[test]
fn a_trace_has_each_microtask_and_each_line_with_its_source() {
    let recording = Recording::default();
    let builder = EventLoop::builder().tracer(Tracer::new(recording.clone()));
    bench_with(builder, Options::default(), |bench| {
        bench.run("Promise.resolve().then().then(() =>\n  log('hi'))");
    });
    let story: Vec<_> = (recording.take().into_iter())
        .filter_map(|event| match event.what {
            What::Post { kind: Kind::Microtask, .. } => Some("microtask".into()),
            What::Console { text, source, .. } => {
                Some(format!("{text:?} from line {}", source?.line))
            }
            _ => None,
        })
        .collect();
    assert_eq!(story, ["microtask", "microtask", r#""hi\n" from line 2"#]);
}

#[test]
fn tracing_does_not_change_virtual_time() {
    let time_with = |tracer| {
        bench_with(
            EventLoop::builder().clock(Clock::Virtual).tracer(tracer),
            Options::default(),
            |bench| {
                bench.run("for (let i = 0; i < 20000; i++) log(i)");
                bench.engine.context().now()
            },
        )
    };
    assert_eq!(time_with(Tracer::new(Recording::default())), time_with(Tracer::default()));
}
