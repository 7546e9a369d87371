//! Each room of `src` uses only the rooms before it, in Rust and in JavaScript.

use crate::source_files::{Source, sources};

/// Every room, lowest first. A file may use its own room, and those on earlier lines. Rooms that share a line do not
/// use each other. A file belongs to the longest name that its path starts with.
const ROOMS: &[&[&str]] = &[
    &["platform", "sync"],
    &["trace"],
    &["queue"],
    &["event_loop"],
    &["ipc"],
    &["timing"],
    &["script", "output_file"],
    &["run"],
    &["protocol"],
    &["web"],
    &["page", "node"],
    &["page/dom/js"],
    &["page/window/js"],
    &["page/services/js"],
    &["browser"],
    &["network"],
    &["renderer"],
    &["explore"],
    &["view"],
    &["lab"],
    &["serve"],
    // These only gather the public names.
    &["host", "peers", "lib"],
];

fn room_of(path: &str) -> Option<(usize, &'static str)> {
    let holds = |room: &str| {
        path.strip_prefix(room)
            .is_some_and(|rest| matches!(rest, "" | ".rs") || rest.starts_with('/'))
    };
    let rooms = ROOMS
        .iter()
        .enumerate()
        .flat_map(|(level, line)| line.iter().map(move |room| (level, *room)));
    rooms.filter(|(_, room)| holds(room)).max_by_key(|(_, room)| room.len())
}

fn top_folder(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap()
}

fn may_use(user: &str, used: &str) -> bool {
    let level_and_room = |path| room_of(path).unwrap_or_else(|| panic!("{path} is in no room"));
    if top_folder(user) != top_folder(used) {
        return level_and_room(top_folder(used)).0 < level_and_room(top_folder(user)).0;
    }
    // The order inside a room is for its JavaScript. Its Rust starts each part.
    user.ends_with(".rs") || level_and_room(used).0 <= level_and_room(user).0
}

/// The text between each two quotes. Those between two strings come too, but none of them looks like a path.
fn strings(code: &str) -> impl Iterator<Item = &str> {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:".contains(c);
    code.split(['"', '\'', '`']).filter(move |text| text.chars().all(is_plain))
}

fn resolve(from: &str, relative: &str) -> String {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

/// The first name of each path in `text`, which starts with one path or with a `{…}` group of them.
fn first_names(text: &str) -> Vec<&str> {
    fn first_word(text: &str) -> &str {
        text.trim_start().split(|c: char| c != '_' && !c.is_alphanumeric()).next().unwrap()
    }
    let (mut names, mut depth) = (vec![first_word(text)], 0);
    for (index, character) in text.char_indices() {
        depth += i32::from(character == '{') - i32::from(character == '}');
        match (depth, character) {
            (0, _) => break,
            (1, '{' | ',') => names.push(first_word(&text[index + 1..])),
            _ => {}
        }
    }
    names
}

/// The rooms that a Rust file reaches through the root of the crate.
fn rust_uses<'a>(path: &str, code: &'a str) -> impl Iterator<Item = &'a str> {
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    let roots = ["crate::", &"super::".repeat(depth)];
    let tails: Vec<_> = roots.iter().flat_map(|root| code.split(root).skip(1)).collect();
    tails.into_iter().flat_map(first_names)
}

/// What a file uses, as paths below `src`.
fn uses(Source { path, text }: &Source, files: &[Source]) -> Vec<String> {
    // Docs may link anywhere.
    let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let (code, is_rust, mut used) = (code.join("\n"), path.ends_with(".rs"), Vec::new());
    if is_rust {
        used.extend(rust_uses(path, &code).map(String::from));
    }
    for name in strings(&code) {
        if name.starts_with("native:") || name.starts_with("host:") {
            // It belongs to the room that declares its types. Both hosts have a `native:worker`.
            let declaration = format!("declare module '{name}'");
            let declares =
                |file: &&Source| file.path.ends_with(".ts") && file.text.contains(&declaration);
            let declarers: Vec<_> =
                files.iter().filter(declares).map(|file| file.path.clone()).collect();
            if !declarers.iter().any(|declarer| may_use(path, declarer)) {
                used.extend(declarers);
            }
        } else if name.starts_with('.') && !is_rust {
            used.push(resolve(path, name));
        } else if name.contains('/') && name.ends_with("js") {
            used.push(name.to_owned());
        }
    }
    used.retain(|used| room_of(used).is_some());
    used
}

fn violations(files: &[Source]) -> Vec<String> {
    let mut found = Vec::new();
    for file @ Source { path, .. } in files {
        if room_of(path).is_none() {
            found.push(format!("{path} is in no room"));
            continue;
        }
        let forbidden = uses(file, files).into_iter().filter(|used| !may_use(path, used));
        found.extend(forbidden.map(|used| format!("{path} uses {used}")));
    }
    found
}

#[test]
fn each_room_uses_only_those_before_it() {
    let found = violations(&sources(&[".rs", ".js", ".mjs", ".ts"]));
    assert!(found.is_empty(), "see the code map in ARCHITECTURE.md:\n{}", found.join("\n"));
}

#[test]
fn every_listed_room_exists() {
    let files = sources(&[".rs", ".js"]);
    for room in ROOMS.concat() {
        assert!(
            files.iter().any(|file| room_of(&file.path).is_some_and(|it| it.1 == room)),
            "{room}"
        );
    }
}

#[test]
fn each_way_to_break_the_order_is_caught() {
    let check = |path: &str, text: &str| {
        let files = [(path, text), ("page/js/page.d.ts", "declare module 'native:page' {}")];
        violations(&files.map(|(path, text)| Source { path: path.into(), text: text.into() }))
    };
    for (path, text, used) in [
        ("web/url.rs", "use crate::page::Agent;", "page"),
        ("page/mod.rs", "use crate::{\n    web::{self, lab},\n    node,\n};", "node"),
        ("queue/locked.rs", "super::super::ipc::send();", "ipc"),
        ("timing/mod.rs", "use super::script;", "script"),
        ("renderer/mod.rs", "use crate::host::Host;", "host"),
        ("web/console.rs", r#"require(ctx, "node/js/a.js")"#, "node/js/a.js"),
        ("web/js/a.js", "require('../../node/js/a.js')", "node/js/a.js"),
        ("web/js/a.js", "return ['page/js/a.js', state];", "page/js/a.js"),
        ("web/js/a.js", "/** @import { A } from 'native:page' */", "page/js/page.d.ts"),
        ("node/js/a.js", "require('../../page/dom/js/a.js')", "page/dom/js/a.js"),
        ("page/dom/js/a.js", "require('../../window/js/a.js')", "page/window/js/a.js"),
        ("page/js/a.js", "require('../dom/js/a.js')", "page/dom/js/a.js"),
    ] {
        assert_eq!(check(path, text), [format!("{path} uses {used}")]);
    }
    assert_eq!(check("attic/a.rs", ""), ["attic/a.rs is in no room"]);
    assert!(
        check("page/window/js/a.js", "require('../../dom/js/a.js'); require('native:page')")
            .is_empty()
    );
}
