//! Only `src/platform` knows which operating system it is on.

use std::fs;
use std::path::Path;

const PARTICULAR: &[&str] = &[
    "libc::",
    "rustix",
    "std::os",
    "os::fd",
    "os::unix",
    "mio::unix",
    "signal_hook::consts",
    "target_os",
    "target_env",
    "target_family",
    "target_vendor",
    "(unix)",
    "\"/proc",
    "'/proc",
    "`/proc",
    "\"/sys/",
    "'/sys/",
    "`/sys/",
];

#[test]
fn calls_and_constants_of_the_system_stay_in_platform() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut inside = Vec::new();
    find_uses(&root.join("src"), &mut inside);
    find_uses(&root.join("bin"), &mut inside);
    let platform = root.join("src/platform").display().to_string();
    let outside: Vec<_> = inside.extract_if(.., |place| !place.starts_with(&platform)).collect();
    assert!(outside.is_empty(), "these belong in src/platform:\n{}", outside.join("\n"));
    assert!(!inside.is_empty(), "the search finds nothing, even in src/platform");
}

fn find_uses(folder: &Path, found: &mut Vec<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            find_uses(&path, found);
        } else if path.extension().is_some_and(|it| it == "rs" || it == "js") {
            let text = fs::read_to_string(&path).unwrap();
            // A unit test may stage what only one system has.
            let shipped = text.lines().map(str::trim).take_while(|&line| line != "mod tests {");
            for (number, line) in (1..).zip(shipped) {
                let is_comment = ["//", "/*", "* "].iter().any(|start| line.starts_with(start));
                if !is_comment && PARTICULAR.iter().any(|word| line.contains(word)) {
                    found.push(format!("{}:{number}: {line}", path.display()));
                }
            }
        }
    }
}
