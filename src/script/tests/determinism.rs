use super::{bench, bench_with, check};
use crate::event_loop::EventLoop;
use crate::script::Options;

#[test]
fn every_way_to_read_the_date_is_virtual() {
    check(
        "class Day extends Date {}
         log(new Date().toISOString());
         log([Date.now(), +new Day(), Date.parse(Date())]);
         log([new Day() instanceof Day, new Date().constructor === Date, new Date(0).toJSON(), Date.length]);",
        &[
            "2025-01-01T00:00:00.000Z",
            "1735689600000,1735689600000,1735689600000",
            "true,true,1970-01-01T00:00:00.000Z,7",
        ],
    );
}

#[test]
fn a_busy_wait_ends_on_the_virtual_clock() {
    check(
        "const start = Date.now(); while (Date.now() - start < 50); log(Date.now() - start)",
        &["50"],
    );
}

#[test]
fn a_seed_fixes_the_random_numbers_of_an_engine_and_of_each_worker() {
    let draw = |options: Options| {
        bench_with(EventLoop::builder(), options, |bench| {
            let workers = [bench.engine.worker_options(), bench.engine.worker_options()];
            (bench.run("log(Math.random())").output.stdout(), workers)
        })
    };
    let seeded = |seed| draw(Options { seed, ..Options::default() });
    assert_eq!(seeded(Some(1)).0, seeded(Some(1)).0);
    assert_ne!(seeded(Some(1)).0, seeded(Some(2)).0);
    assert_ne!(seeded(None).0, seeded(None).0);
    let workers = || seeded(Some(1)).1.map(|options| draw(options).0);
    assert_eq!(workers(), workers());
    assert_ne!(workers()[0], workers()[1]);
}

#[test]
fn reading_randomness_or_todays_date_is_noted() {
    let reads = |code| {
        let reads = bench(|bench| bench.run(code).engine.reads());
        (reads.randomness, reads.calendar)
    };
    assert_eq!(reads("new Date() - Date.now(); new Date(0).getDay()"), (false, false));
    assert_eq!(reads("Math.random()"), (true, false));
    assert_eq!(reads("new Date(Date.now()).getDay()"), (false, true));
    assert_eq!(reads("`${new Date()}`"), (false, true));
}
