//! The text of a storage file.
//!
//! While only the first page's origin has items, it is one flat object of strings, which is version 1. Version 2 is
//! `{"version": 2, "origins": {ORIGIN: {KEY: VALUE}}}`. A flat file has no number among its values, so no key that a page
//! chooses can make it look like the other.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::Error as _;

use super::Key;
use crate::protocol::{Items, JsString, PAGE_ORIGIN};

const VERSION: u64 = 2;

pub(super) type Origins = BTreeMap<String, Items>;
/// Each item as JSON, so that a save encodes only what it changes.
pub(super) type Lines = BTreeMap<Key, String>;

#[derive(Deserialize)]
struct Header {
    version: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ByOrigin {
    #[serde(rename = "version")]
    _version: u64,
    origins: Origins,
}

pub(super) fn parse(content: &[u8]) -> serde_json::Result<Origins> {
    let (json, encoding, is_malformed) = encoding_rs::UTF_8.decode(content);
    let refuse = |why| Err(serde_json::Error::custom(why));
    if is_malformed {
        return refuse(format!("it is not valid {}", encoding.name()));
    } else if json.trim().is_empty() {
        return Ok(Origins::new());
    }
    // serde would also take an array for a struct.
    match serde_json::from_str(&json).ok().filter(|_| json.trim_start().starts_with('{')) {
        Some(Header { version: VERSION }) => Ok(serde_json::from_str::<ByOrigin>(&json)?.origins),
        Some(Header { version }) => refuse(format!("it has version {version}, and not {VERSION}")),
        None => Ok([(PAGE_ORIGIN.to_owned(), serde_json::from_str(&json)?)].into()),
    }
}

/// By hand, since serde_json cannot write a lone surrogate.
pub(super) fn line_of(key: &JsString, value: &JsString) -> String {
    format!("{}: {}", key.to_json(), value.to_json())
}

pub(super) fn lines_of(origins: &Origins) -> Lines {
    let items = origins.iter().flat_map(|(origin, items)| items.iter().map(move |it| (origin, it)));
    items
        .map(|(origin, (key, value))| ((origin.clone(), key.clone()), line_of(key, value)))
        .collect()
}

pub(super) fn to_json(lines: &Lines) -> String {
    let mut origins = BTreeMap::<&str, Vec<&str>>::new();
    lines.iter().for_each(|((origin, _), line)| origins.entry(origin).or_default().push(line));
    if origins.keys().all(|origin| *origin == PAGE_ORIGIN) {
        return object(origins.get(PAGE_ORIGIN).map_or(&[], Vec::as_slice), 0) + "\n";
    }
    let member = |(origin, lines): (&&str, &Vec<_>)| {
        format!("{}: {}", JsString::from(*origin).to_json(), object(lines, 2))
    };
    let origins: Vec<_> = origins.iter().map(member).collect();
    let members =
        [format!("\"version\": {VERSION}"), format!("\"origins\": {}", object(&origins, 1))];
    object(&members, 0) + "\n"
}

/// `depth` is how many objects it lies in.
fn object<S: std::borrow::Borrow<str>>(members: &[S], depth: usize) -> String {
    if members.is_empty() {
        return "{}".to_owned();
    }
    let indent = "  ".repeat(depth);
    format!("{{\n{indent}  {}\n{indent}}}", members.join(&format!(",\n{indent}  ")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn rewritten(json: &str) -> String {
        to_json(&lines_of(&parse(json.as_bytes()).unwrap()))
    }

    #[test]
    fn a_flat_file_may_use_the_other_versions_keys() {
        let flat = json!({"origins": "{}", "version": "2"});
        assert_eq!(rewritten(&flat.to_string()), format!("{flat:#}\n"));
    }

    #[test]
    fn a_later_version_is_refused() {
        let error = parse(br#"{"version": 3, "origins": {}}"#).unwrap_err();
        assert_eq!(error.to_string(), "it has version 3, and not 2");
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(64))]

        #[test]
        fn plain_json_is_read_and_written_as_it_is(items: BTreeMap<String, String>) {
            let json = serde_json::to_string_pretty(&items).unwrap() + "\n";
            prop_assert_eq!(rewritten(&json), json);
        }

        #[test]
        fn so_is_a_file_of_several_origins(key: String, value: String) {
            let origins = json!({PAGE_ORIGIN: {&key: "1"}, "http://other.test": {&key: value}});
            let json = format!("{:#}\n", json!({"version": 2, "origins": origins}));
            prop_assert_eq!(rewritten(&json), json);
        }

        #[test]
        fn a_file_that_was_cut_short_is_refused(items: BTreeMap<String, String>, cut: prop::sample::Index) {
            let json = serde_json::to_vec(&items).unwrap();
            prop_assert!(parse(&json[..1 + cut.index(json.len() - 1)]).is_err());
        }
    }
}
