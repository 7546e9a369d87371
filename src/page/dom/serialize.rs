//! Writes a tree as HTML.

use std::io::Write;

use html5ever::local_name;
use html5ever::serialize::{HtmlSerializer, SerializeOpts, Serializer, TraversalScope};
use rquickjs::Result;

use super::node::{Kind, NodeRef, check_length, with_text};
use crate::script::Work;

type Writer = HtmlSerializer<Vec<u8>>;

/// The markup of `root`'s children, with `root`'s own around it if `outer` is set.
pub(super) fn serialize(root: &NodeRef<'_>, outer: bool) -> Result<String> {
    let context = (!outer && root.is_html()).then(|| root.name.clone());
    let options = SerializeOpts {
        traversal_scope: TraversalScope::ChildrenOnly(context),
        // It differs between the documents of one tree, so `is_raw_noscript` decides.
        scripting_enabled: false,
        ..SerializeOpts::default()
    };
    let mut writer = Writer::new(Vec::new(), options);
    let mut open = Vec::new();
    let mut cursor = if outer { Some(root.clone()) } else { first_inside(root) };
    loop {
        let finished = match cursor {
            Some(node) => {
                start(&mut writer, &node)?;
                check_length(root.ctx(), writer.writer.len())?;
                if node.is_element() {
                    cursor = first_inside(&node);
                    open.push(node);
                    continue;
                }
                node
            }
            None => {
                let Some(element) = open.pop() else { break };
                writer.end_elem(element.name.clone())?;
                element
            }
        };
        cursor = if finished == *root { None } else { finished.next() };
    }
    Work::SerializeMarkup.charge(root.ctx(), writer.writer.len());
    Ok(String::from_utf8(writer.writer)?)
}

fn first_inside<'js>(node: &NodeRef<'js>) -> Option<NodeRef<'js>> {
    match node.links.partner.get() {
        Some(content) if node.is_element() => content.first_child(),
        _ => node.first_child(),
    }
}

fn is_raw_noscript(node: NodeRef<'_>) -> bool {
    node.name.local == local_name!("noscript")
        && node.is_html()
        && node.document().runs_scripts.get()
}

fn start(writer: &mut Writer, node: &NodeRef<'_>) -> Result<()> {
    if let Some(data) = node.data.get() {
        return Ok(with_text(data, |data| match node.kind {
            Kind::Comment => writer.write_comment(data),
            Kind::Doctype => writer.write_doctype(data),
            _ if node.parent().is_some_and(is_raw_noscript) => {
                writer.writer.write_all(data.as_bytes())
            }
            _ => writer.write_text(data),
        })??);
    }
    node.style_stays_last.set(false);
    let attributes = node.attributes.borrow();
    let values = attributes
        .iter()
        .map(|attribute| attribute.value.to_string_lossy())
        .collect::<Result<Vec<_>>>()?;
    let pairs =
        attributes.iter().zip(&values).map(|(attribute, value)| (&attribute.name, value.as_str()));
    Ok(writer.start_elem(node.name.clone(), pairs)?)
}
