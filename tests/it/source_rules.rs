//! Where the library may use `unsafe`, and which mutable globals it may have.

use std::fs;
use std::path::Path;

/// The Rust files below `folder`, each with its lines of code.
fn sources(folder: &str) -> Vec<(String, Vec<String>)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let entry = entry.unwrap();
        let path = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            found.extend(sources(&path));
        } else if path.ends_with(".rs") {
            let text = fs::read_to_string(entry.path()).unwrap();
            let code = text.lines().map(str::trim).filter(|line| !line.starts_with("//"));
            found.push((path, code.map(String::from).collect()));
        }
    }
    found
}

/// Checks that the lines of `src` that `matches` picks out are in all of these files and folders, and in no other.
#[track_caller]
fn occurs_only_in(places: &[&str], matches: impl Fn(&str) -> bool) {
    let mut files = sources("src");
    files.retain(|(_, lines)| lines.iter().any(|line| matches(line)));
    let place_of = |path: &str| places.iter().find(|place| path.starts_with(**place)).copied();
    let mut found: Vec<_> = files.iter().map(|(path, _)| place_of(path).unwrap_or(path)).collect();
    found.sort();
    found.dedup();
    assert_eq!(found, places);
}

/// `Cargo.toml` denies `unsafe_code`, so each use needs an attribute that names the lint.
#[test]
fn unsafe_code_stays_in_three_places() {
    let places = ["src/event_loop/job.rs", "src/platform/", "src/script/ffi/"];
    occurs_only_in(&places, |line| line.contains("unsafe_code"));
}

#[test]
fn the_engines_raw_interface_stays_in_one_folder() {
    occurs_only_in(&["src/script/ffi/"], |line| line.contains("qjs::"));
}

/// Renderers in one process would share them. Values that are set once, and thread-locals, are no such danger.
#[test]
fn there_are_no_mutable_globals() {
    let is_mutable_static = |line: &str| {
        (line.starts_with("static ") || line.starts_with("pub") && line.contains(" static "))
            && ["static mut ", "Atomic", "Mutex", "RwLock"].iter().any(|it| line.contains(it))
    };
    // That one only numbers threads, to spread them over a queue's counters.
    occurs_only_in(&["src/queue/channel.rs"], is_mutable_static);
}
