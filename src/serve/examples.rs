//! The page's menu: the demos' scripts and pages that load no other file.

use serde_json::{Value, json};

use super::job::{Draft, Kind};
use crate::lab::demo::{CHAPTERS, Chapter, Example};
use crate::run::ProgramKind;

pub(super) fn all() -> Value {
    CHAPTERS.iter().flat_map(entries).collect()
}

fn entries(chapter: &Chapter) -> impl Iterator<Item = Value> {
    let examples = chapter.demos.iter().flat_map(|demo| demo.examples);
    examples.filter(|example| example.is_self_contained()).map(|example| {
        json!({ "chapter": chapter.title, "title": example.title, "draft": draft(example) })
    })
}

fn draft(&Example { file, host, input, .. }: &Example) -> Draft {
    let kind = match ProgramKind::of(file.name.as_ref()) {
        ProgramKind::Script | ProgramKind::CommonJs => Kind::Script,
        ProgramKind::Module => Kind::Module,
        ProgramKind::Page => Kind::Page,
    };
    Draft { code: file.text.into(), kind, host, input: input.into() }
}
