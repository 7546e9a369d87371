//! `native:dom`: the tree as the JavaScript half sees it. `js/dom.d.ts` describes each function.

use std::iter::successors;

use encoding_rs::Encoding;
use html5ever::{QualName, ns};
use rquickjs::convert::List;
use rquickjs::function::Opt;
use rquickjs::{Class, Ctx, IntoJs, Object, Result, String as JsString, TypedArray, Value};

use super::css::parse_declarations;
use super::encoding::resolve_url;
use super::node::{Kind, NodeRef, Tag, with_text};
use super::parser::Parser;
use super::selector::Selector;
use super::serialize::serialize;
use crate::script::{Exports, Text, object_with_lookup, with_bytes};

/// Fills the exports of `native:dom`.
pub(crate) fn natives(exports: &Exports<'_>) -> Result<()> {
    [nodes, walking, linking, attributes, queries, markup, encodings, images]
        .iter()
        .try_for_each(|add| add(exports))
}

/// Becomes `null` where an `Option` becomes `undefined`.
struct Nullable<T>(Option<T>);

impl<'js, T: IntoJs<'js>> IntoJs<'js> for Nullable<T> {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        self.0.map_or_else(|| Ok(Value::new_null(ctx.clone())), |value| value.into_js(ctx))
    }
}

fn qualified_name(
    local: JsString<'_>,
    namespace: Option<String>,
    prefix: Option<String>,
) -> Result<QualName> {
    let namespace = namespace.map_or(ns!(), Into::into);
    with_text(local, |local| QualName::new(prefix.map(Into::into), namespace, local.into()))
}

fn name_parts(name: &QualName) -> List<(String, Nullable<String>, Nullable<String>)> {
    let part = |text: &str| Nullable((!text.is_empty()).then(|| text.to_owned()));
    List((name.local.to_string(), part(&name.ns), part(name.prefix.as_deref().unwrap_or_default())))
}

/// The commonest change, in one call. Returns the bits that `js/mutation.js` names, or 0 if nothing was done.
fn append_plainly<'js>(parent: NodeRef<'js>, node: NodeRef<'js>) -> u8 {
    if !parent.takes_plainly(&node) {
        return 0;
    }
    parent.link(&node, None);
    let (watched, connected) = (node.links.watcher.is_some(), node.links.connected.get());
    1 | u8::from(node.is_element()) << 1 | u8::from(watched) << 2 | u8::from(connected) << 3
}

type MaybeText = Opt<Option<String>>;

fn nodes<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("createTag", |shape: Object<'js>| {
        let name =
            qualified_name(shape.get("name")?, shape.get("namespace")?, shape.get("prefix")?)?;
        let kind = Kind::from_node_type(shape.get("nodeType")?);
        let tag = Tag {
            kind,
            name,
            prototype: shape.get("prototype")?,
            reactive: shape.get("reactive")?,
        };
        Class::instance_proto(tag, shape)
    })?;
    exports.function(
        "createNode",
        |tag: Class<'js, Tag<'js>>, document: Option<NodeRef<'js>>, data: Opt<JsString<'js>>| {
            NodeRef::new(&tag, document, data.0)
        },
    )?;
    exports.function(
        "copyNode",
        |node: NodeRef<'js>, document: Option<NodeRef<'js>>| -> Result<_> {
            let copy = NodeRef::new(&node.tag, document, node.data.get())?;
            copy.attributes.replace(node.attributes.borrow().clone());
            copy.weigh_attributes()?;
            copy.quirks.set(node.quirks.get());
            Ok(copy)
        },
    )?;
    exports.function("isNode", |value: Value<'js>| NodeRef::cast(&value).is_some())?;
    exports.function("tagOf", |node: NodeRef<'js>| node.tag.clone())?;
    exports.function("dataOf", |node: NodeRef<'js>| node.data.get())?;
    exports
        .function("setData", |node: NodeRef<'js>, data: JsString<'js>| node.data.set(Some(data)))?;
    exports.function("peekState", |node: NodeRef<'js>| node.state.get())?;
    exports.function("stateOf", |node: NodeRef<'js>| -> Result<_> {
        if !node.state.is_some() {
            node.state.set(Some(Object::new_proto(node.ctx().clone(), None)?));
        }
        Ok(node.state.get())
    })?;
    exports.function("inQuirksMode", |document: NodeRef<'js>| document.quirks.get())?;
    exports.function("leaveQuirksMode", |document: NodeRef<'js>| document.quirks.set(false))?;
    exports.function("enableScripts", |document: NodeRef<'js>| document.runs_scripts.set(true))?;
    exports.function("markAsSrcdoc", |document: NodeRef<'js>| document.is_srcdoc.set(true))?;
    exports.function("namedProperties", object_with_lookup)
}

fn walking<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("parentOf", |node: NodeRef<'js>| Nullable(node.parent()))?;
    exports.function("firstChildOf", |node: NodeRef<'js>| Nullable(node.first_child()))?;
    exports.function("lastChildOf", |node: NodeRef<'js>| Nullable(node.links.last_child.get()))?;
    exports.function("previousOf", |node: NodeRef<'js>| Nullable(node.previous()))?;
    exports.function("nextOf", |node: NodeRef<'js>| Nullable(node.next()))?;
    exports.function("documentOf", |node: NodeRef<'js>| node.document())?;
    exports.function("partnerOf", |node: NodeRef<'js>| Nullable(node.links.partner.get()))?;
    exports.function("isConnected", |node: NodeRef<'js>| node.links.connected.get())?;
    exports.function("childCount", |node: NodeRef<'js>, elements_only: bool| {
        node.child_count(elements_only)
    })?;
    exports.function("descendantCount", |node: NodeRef<'js>| node.descendants().count())?;
    exports.function("childVersion", |node: NodeRef<'js>| node.links.version.get())?;
    exports.function("childrenOf", |node: NodeRef<'js>| node.children().collect::<Vec<_>>())?;
    exports.function("childAt", |node: NodeRef<'js>, index: usize, elements_only: bool| {
        Nullable(node.child_at(index, elements_only))
    })?;
    exports
        .function("previousElementOf", |node: NodeRef<'js>| Nullable(node.previous_element()))?;
    exports.function("nextElementOf", |node: NodeRef<'js>| Nullable(node.next_element()))?;
    exports.function("indexOf", |node: NodeRef<'js>| node.index(false))?;
    exports
        .function("precedes", |node: NodeRef<'js>, other: NodeRef<'js>| node.precedes(&other))?;
    exports.function("following", |node: NodeRef<'js>, root: NodeRef<'js>| {
        Nullable(node.following(&root))
    })?;
    exports.function("contains", |ancestor: NodeRef<'js>, node: NodeRef<'js>| {
        ancestor.contains(&node)
    })?;
    exports.function("textOf", |node: NodeRef<'js>| node.text_content())
}

fn linking<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("wouldEnclose", |node: NodeRef<'js>, parent: NodeRef<'js>| {
        node.would_enclose(&parent)
    })?;
    exports.function(
        "link",
        |parent: NodeRef<'js>, node: NodeRef<'js>, next: Option<NodeRef<'js>>| {
            Some(parent.link(&node, next)).filter(|reactive| !reactive.is_empty())
        },
    )?;
    exports.function("appendPlainly", append_plainly)?;
    exports.function("unlink", |node: NodeRef<'js>| node.unlink())?;
    exports
        .function("adopt", |node: NodeRef<'js>, document: NodeRef<'js>| node.adopt(&document))?;
    exports.function("pair", |template: NodeRef<'js>, content: NodeRef<'js>| {
        content.links.partner.set(Some(template.clone()));
        template.links.partner.set(Some(content));
    })?;
    exports.function("watch", |node: NodeRef<'js>| node.watch())?;
    exports.function("nearestWatched", |node: NodeRef<'js>| Nullable(node.nearest_watched()))?;
    exports.function("watchedAbove", |node: NodeRef<'js>| Nullable(node.links.watcher.get()))
}

fn attributes<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("getAttribute", |element: NodeRef<'js>, name: JsString<'js>| {
        with_text(name, |name| {
            Nullable(element.attribute_named(name).map(|attribute| attribute.value))
        })
    })?;
    exports.function(
        "getAttributeNS",
        |element: NodeRef<'js>, local: JsString<'js>, namespace: Option<String>| -> Result<_> {
            let position = element.attribute_position(&qualified_name(local, namespace, None)?);
            Ok(Nullable(
                position.map(|position| element.attributes.borrow()[position].value.clone()),
            ))
        },
    )?;
    exports.function("findAttribute", |element: NodeRef<'js>, name: JsString<'js>| {
        with_text(name, |name| {
            element.attribute_named(name).map(|attribute| name_parts(&attribute.name))
        })
    })?;
    exports
        .function("keepStyleLast", |element: NodeRef<'js>| element.style_stays_last.set(true))?;
    exports.function("attributeNames", |element: NodeRef<'js>| {
        element.style_stays_last.set(false);
        element
            .attributes
            .borrow()
            .iter()
            .map(|attribute| name_parts(&attribute.name))
            .collect::<Vec<_>>()
    })?;
    exports
        .function("attributeCount", |element: NodeRef<'js>| element.attributes.borrow().len())?;
    exports.function("attributeAt", |element: NodeRef<'js>, index: usize| {
        element.style_stays_last.set(false);
        element.attributes.borrow().get(index).map(|attribute| name_parts(&attribute.name))
    })?;
    exports.function("hasHandlerAttribute", |element: NodeRef<'js>| {
        element.attributes.borrow().iter().any(|attribute| attribute.name.local.starts_with("on"))
    })?;
    exports.function(
        "putAttribute",
        |element: NodeRef<'js>,
         local: JsString<'js>,
         value: Option<JsString<'js>>,
         ns: MaybeText,
         prefix: MaybeText| {
            let name = qualified_name(local, ns.0.flatten(), prefix.0.flatten());
            name.and_then(|name| element.put_attribute(name, value)).map(Nullable)
        },
    )
}

fn queries<'js>(exports: &Exports<'js>) -> Result<()> {
    type Parsed<'js> = Class<'js, Selector<'js>>;
    exports.function(
        "parseSelector",
        |ctx: Ctx<'js>, text: JsString<'js>, pseudo_classes: Object<'js>| {
            let selector = with_text(text, |text| Selector::parse(text, pseudo_classes))??;
            selector.map(|selector| Class::instance(ctx, selector)).transpose()
        },
    )?;
    exports.function(
        "queryAll",
        |root: NodeRef<'js>, selector: Parsed<'js>, most: Option<usize>| {
            selector.borrow().query(&root, most.unwrap_or(usize::MAX))
        },
    )?;
    exports.function("queryFirst", |root: NodeRef<'js>, selector: Parsed<'js>| {
        selector.borrow().query(&root, 1).map(|mut found| Nullable(found.pop()))
    })?;
    exports.function("closest", |element: NodeRef<'js>, selector: Parsed<'js>, climb: bool| {
        let candidates = successors(Some(element.clone()), |node| node.parent().filter(|_| climb));
        selector.borrow().filter(&element, candidates, 1).map(|mut found| Nullable(found.pop()))
    })?;
    exports.function("elementById", |root: NodeRef<'js>, id: JsString<'js>| {
        with_text(id, |id| Nullable(root.element_by_id(id)))
    })
}

fn markup<'js>(exports: &Exports<'js>) -> Result<()> {
    type Paused<'js> = Class<'js, Parser<'js>>;
    exports.function(
        "createParser",
        |root: NodeRef<'js>,
         html: JsString<'js>,
         hooks: Object<'js>,
         context: Option<NodeRef<'js>>| {
            Class::instance(
                root.ctx().clone(),
                Parser::new(root, html.to_string_lossy()?, hooks, context)?,
            )
        },
    )?;
    exports.function("resumeParser", |parser: Paused<'js>| {
        parser.try_borrow_mut()?.resume().map(Nullable)
    })?;
    exports.function("resumeParserBriefly", |parser: Paused<'js>| {
        parser.try_borrow_mut()?.resume_briefly().map(Nullable)
    })?;
    exports.function("resumeParserUpTo", |parser: Paused<'js>, offset: usize| {
        parser.try_borrow_mut()?.resume_up_to(offset).map(Nullable)
    })?;
    exports.function("parserOffset", |parser: Paused<'js>| {
        parser.try_borrow().map(|it| it.offset())
    })?;
    exports.function("parserHasBody", |parser: Paused<'js>| {
        parser.try_borrow().map(|it| it.has_body())
    })?;
    exports.function("parserHasContentLeft", |parser: Paused<'js>| {
        parser.try_borrow().map(|it| it.has_content_left())
    })?;
    exports.function("writeToParser", |parser: Paused<'js>, html: JsString<'js>| {
        let written = parser.try_borrow_mut()?.write(&html.to_string_lossy()?);
        written.map(|(script, rest)| List((Nullable(script), rest)))
    })?;
    exports.function("finishParser", |parser: Paused<'js>| parser.try_borrow_mut()?.finish())?;
    exports
        .function("parserLine", |parser: Paused<'js>| parser.try_borrow().map(|it| it.line()))?;
    exports.function("scriptPosition", |parser: Paused<'js>, script: NodeRef<'js>| {
        parser.try_borrow_mut()?.script_position(&script).map(List)
    })?;
    exports.function("serialize", |node: NodeRef<'js>, outer: bool| serialize(&node, outer))?;
    exports.function("parseDeclarations", |text: JsString<'js>| {
        with_text(text, |text| parse_declarations(text).into_iter().map(List).collect::<Vec<_>>())
    })
}

fn encodings(exports: &Exports<'_>) -> Result<()> {
    let named = |label: Text| Encoding::for_label(label.0.as_bytes());
    exports.function("encodingName", move |label: Text| named(label).map(Encoding::name))?;
    exports.function("resolveUrlIn", move |encoding: Text, address: Text, base: Text| {
        resolve_url(&address.0, &base.0, named(encoding)?).map(String::from)
    })
}

fn images<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("bitmapSize", |file: TypedArray<'js, u8>| {
        with_bytes(&file, imagesize::blob_size).ok().map(|size| List((size.width, size.height)))
    })
}
