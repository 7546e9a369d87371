//! Where the library may use `unsafe`, and which mutable globals it may have.

use crate::source_files::sources;

/// Checks that the lines of `src` that `matches` picks out are in all of these files and folders, and in no other.
#[track_caller]
fn occurs_only_in(places: &[&str], matches: impl Fn(&str) -> bool) {
    let mut files = sources(&[".rs"]);
    files.retain(|file| {
        file.text.lines().map(str::trim).any(|line| !line.starts_with("//") && matches(line))
    });
    let place_of = |path: &str| places.iter().find(|place| path.starts_with(**place)).copied();
    let mut found: Vec<_> =
        files.iter().map(|file| place_of(&file.path).unwrap_or(&file.path)).collect();
    found.sort();
    found.dedup();
    assert_eq!(found, places);
}

/// `Cargo.toml` denies `unsafe_code`, so each use needs an attribute that names the lint.
#[test]
fn unsafe_code_stays_in_three_places() {
    let places = ["event_loop/job.rs", "platform/", "script/ffi/"];
    occurs_only_in(&places, |line| line.contains("unsafe_code"));
}

#[test]
fn the_engines_raw_interface_stays_in_one_folder() {
    occurs_only_in(&["script/ffi/"], |line| line.contains("qjs::"));
}

/// Renderers in one process would share them. Values that are set once, and thread-locals, are no such danger.
#[test]
fn there_are_no_mutable_globals() {
    let is_mutable_static = |line: &str| {
        (line.starts_with("static ") || line.starts_with("pub") && line.contains(" static "))
            && ["static mut ", "Atomic", "Mutex", "RwLock"].iter().any(|it| line.contains(it))
    };
    // One only keeps a copy of each task's label. The other numbers threads, to spread them over a queue's counters.
    occurs_only_in(&["event_loop/task.rs", "queue/channel.rs"], is_mutable_static);
}
