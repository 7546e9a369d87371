//! `native:dom`: the tree as the JavaScript half sees it. `js/dom.d.ts` describes each function.

use std::iter::successors;

use html5ever::{QualName, ns};
use rquickjs::convert::List;
use rquickjs::function::{IntoJsFunc, Opt};
use rquickjs::{Class, Ctx, Function, IntoJs, Object, Result, String as JsString, Value};

use super::css::parse_declarations;
use super::named::named_properties;
use super::node::{Kind, NodeRef, Tag, with_text};
use super::parser::Parser;
use super::selector::Selector;
use super::serialize::serialize;

/// Fills the exports of `native:dom`.
pub(crate) fn install<'js>(exports: &Object<'js>) -> Result<()> {
    let exports = Exports(exports);
    exports.nodes()?;
    exports.walking()?;
    exports.linking()?;
    exports.attributes()?;
    exports.queries()?;
    exports.markup()
}

/// Becomes `null` where an `Option` becomes `undefined`.
struct Nullable<T>(Option<T>);

impl<'js, T: IntoJs<'js>> IntoJs<'js> for Nullable<T> {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        self.0.map_or_else(|| Ok(Value::new_null(ctx.clone())), |value| value.into_js(ctx))
    }
}

fn qualified_name(local: JsString<'_>, namespace: Option<String>, prefix: Option<String>) -> Result<QualName> {
    let namespace = namespace.map_or(ns!(), Into::into);
    with_text(local, |local| QualName::new(prefix.map(Into::into), namespace, local.into()))
}

fn name_parts(name: &QualName) -> List<(String, Nullable<String>, Nullable<String>)> {
    let part = |text: &str| Nullable((!text.is_empty()).then(|| text.to_owned()));
    List((name.local.to_string(), part(&name.ns), part(name.prefix.as_deref().unwrap_or_default())))
}

type MaybeText = Opt<Option<String>>;

struct Exports<'a, 'js>(&'a Object<'js>);

impl<'js> Exports<'_, 'js> {
    fn add<P>(&self, name: &str, function: impl IntoJsFunc<'js, P> + 'js) -> Result<()> {
        self.0.set(name, Function::new(self.0.ctx().clone(), function)?)
    }

    fn nodes(&self) -> Result<()> {
        self.add("createTag", |shape: Object<'js>| {
            let name = qualified_name(shape.get("name")?, shape.get("namespace")?, shape.get("prefix")?)?;
            let kind = Kind::from_node_type(shape.get("nodeType")?);
            let tag = Tag { kind, name, prototype: shape.get("prototype")?, reactive: shape.get("reactive")? };
            Class::instance_proto(tag, shape)
        })?;
        self.add("createNode", |tag: Class<'js, Tag<'js>>, document: Option<NodeRef<'js>>, data: Opt<JsString<'js>>| {
            NodeRef::new(&tag, document, data.0)
        })?;
        self.add("copyNode", |node: NodeRef<'js>, document: Option<NodeRef<'js>>| -> Result<_> {
            let copy = NodeRef::new(&node.tag, document, node.data.get())?;
            copy.attributes.replace(node.attributes.borrow().clone());
            Ok(copy)
        })?;
        self.add("isNode", |value: Value<'js>| NodeRef::cast(&value).is_some())?;
        self.add("tagOf", |node: NodeRef<'js>| node.tag.clone())?;
        self.add("dataOf", |node: NodeRef<'js>| node.data.get())?;
        self.add("setData", |node: NodeRef<'js>, data: JsString<'js>| node.data.set(Some(data)))?;
        self.add("peekState", |node: NodeRef<'js>| node.state.get())?;
        self.add("stateOf", |node: NodeRef<'js>| -> Result<_> {
            if !node.state.is_some() {
                node.state.set(Some(Object::new_proto(node.ctx().clone(), None)?));
            }
            Ok(node.state.get())
        })?;
        self.add("namedProperties", named_properties)
    }

    fn walking(&self) -> Result<()> {
        self.add("parentOf", |node: NodeRef<'js>| Nullable(node.parent()))?;
        self.add("firstChildOf", |node: NodeRef<'js>| Nullable(node.first_child()))?;
        self.add("lastChildOf", |node: NodeRef<'js>| Nullable(node.links.last_child.get()))?;
        self.add("previousOf", |node: NodeRef<'js>| Nullable(node.previous()))?;
        self.add("nextOf", |node: NodeRef<'js>| Nullable(node.next()))?;
        self.add("documentOf", |node: NodeRef<'js>| node.document())?;
        self.add("partnerOf", |node: NodeRef<'js>| Nullable(node.links.partner.get()))?;
        self.add("isConnected", |node: NodeRef<'js>| node.links.connected.get())?;
        self.add("childCount", |node: NodeRef<'js>, elements_only: bool| {
            if elements_only { node.links.element_count.get() } else { node.links.child_count.get() }
        })?;
        self.add("childVersion", |node: NodeRef<'js>| node.links.version.get())?;
        self.add("childrenOf", |node: NodeRef<'js>| node.children().collect::<Vec<_>>())?;
        self.add("siblingAt", |node: NodeRef<'js>, distance: i32, elements_only: bool| {
            Nullable(node.sibling_at(distance, elements_only))
        })?;
        self.add("indexOf", |node: NodeRef<'js>| successors(node.previous(), NodeRef::previous).count())?;
        self.add("following", |node: NodeRef<'js>, root: NodeRef<'js>| Nullable(node.following(&root)))?;
        self.add("contains", |ancestor: NodeRef<'js>, node: NodeRef<'js>| {
            successors(Some(node), NodeRef::parent).any(|node| node == ancestor)
        })?;
        self.add("textOf", |node: NodeRef<'js>| node.text_content())
    }

    fn linking(&self) -> Result<()> {
        self.add("wouldEnclose", |node: NodeRef<'js>, parent: NodeRef<'js>| node.would_enclose(&parent))?;
        self.add("link", |parent: NodeRef<'js>, node: NodeRef<'js>, next: Option<NodeRef<'js>>| {
            Some(parent.link(&node, next)).filter(|reactive| !reactive.is_empty())
        })?;
        self.add("unlink", |node: NodeRef<'js>| node.unlink())?;
        self.add("adopt", |node: NodeRef<'js>, document: NodeRef<'js>| node.adopt(&document))?;
        self.add("pair", |template: NodeRef<'js>, content: NodeRef<'js>| {
            content.links.partner.set(Some(template.clone()));
            template.links.partner.set(Some(content));
        })?;
        self.add("watch", |node: NodeRef<'js>| node.watch())?;
        self.add("nearestWatched", |node: NodeRef<'js>| Nullable(node.nearest_watched()))?;
        self.add("watchedAbove", |node: NodeRef<'js>| Nullable(node.links.watcher.get()))
    }

    fn attributes(&self) -> Result<()> {
        self.add("getAttribute", |element: NodeRef<'js>, name: JsString<'js>| {
            with_text(name, |name| Nullable(element.attribute_named(name).map(|attribute| attribute.value)))
        })?;
        self.add("getAttributeNS", |element: NodeRef<'js>, local: JsString<'js>, namespace: Option<String>| -> Result<_> {
            let position = element.attribute_position(&qualified_name(local, namespace, None)?);
            Ok(Nullable(position.map(|position| element.attributes.borrow()[position].value.clone())))
        })?;
        self.add("findAttribute", |element: NodeRef<'js>, name: JsString<'js>| {
            with_text(name, |name| element.attribute_named(name).map(|attribute| name_parts(&attribute.name)))
        })?;
        self.add("attributeNames", |element: NodeRef<'js>| {
            element.attributes.borrow().iter().map(|attribute| name_parts(&attribute.name)).collect::<Vec<_>>()
        })?;
        self.add("hasHandlerAttribute", |element: NodeRef<'js>| {
            element.attributes.borrow().iter().any(|attribute| attribute.name.local.starts_with("on"))
        })?;
        self.add(
            "putAttribute",
            |element: NodeRef<'js>, local: JsString<'js>, value: Option<JsString<'js>>, ns: MaybeText, prefix: MaybeText| {
                let name = qualified_name(local, ns.0.flatten(), prefix.0.flatten());
                name.map(|name| Nullable(element.put_attribute(name, value)))
            },
        )
    }

    fn queries(&self) -> Result<()> {
        type Parsed<'js> = Class<'js, Selector<'js>>;
        self.add("parseSelector", |ctx: Ctx<'js>, text: JsString<'js>, pseudo_classes: Object<'js>| {
            let selector = with_text(text, |text| Selector::parse(text, pseudo_classes))?;
            selector.map(|selector| Class::instance(ctx, selector)).transpose()
        })?;
        self.add("queryAll", |root: NodeRef<'js>, selector: Parsed<'js>| selector.borrow().query(&root, usize::MAX))?;
        self.add("queryFirst", |root: NodeRef<'js>, selector: Parsed<'js>| {
            selector.borrow().query(&root, 1).map(|mut found| Nullable(found.pop()))
        })?;
        self.add("closest", |element: NodeRef<'js>, selector: Parsed<'js>, climb: bool| {
            let candidates = successors(Some(element.clone()), |node| node.parent().filter(|_| climb));
            selector.borrow().filter(&element, candidates, 1).map(|mut found| Nullable(found.pop()))
        })?;
        self.add("elementById", |root: NodeRef<'js>, id: JsString<'js>| {
            with_text(id, |id| Nullable(root.element_by_id(id)))
        })
    }

    fn markup(&self) -> Result<()> {
        type Paused<'js> = Class<'js, Parser<'js>>;
        self.add(
            "createParser",
            |root: NodeRef<'js>, html: JsString<'js>, hooks: Object<'js>, context: Option<NodeRef<'js>>| {
                Class::instance(root.ctx().clone(), Parser::new(root, html.to_string_lossy()?, hooks, context)?)
            },
        )?;
        self.add("resumeParser", |parser: Paused<'js>| parser.try_borrow_mut()?.resume().map(Nullable))?;
        self.add("writeToParser", |parser: Paused<'js>, html: JsString<'js>| {
            let written = parser.try_borrow_mut()?.write(&html.to_string_lossy()?);
            written.map(|(script, rest)| List((Nullable(script), rest)))
        })?;
        self.add("finishParser", |parser: Paused<'js>| parser.try_borrow_mut()?.finish())?;
        self.add("scriptPosition", |parser: Paused<'js>, script: NodeRef<'js>| {
            parser.try_borrow_mut()?.script_position(&script).map(List)
        })?;
        self.add("serialize", |node: NodeRef<'js>, outer: bool| serialize(&node, outer))?;
        self.add("parseDeclarations", |text: JsString<'js>| {
            with_text(text, |text| parse_declarations(text).into_iter().map(List).collect::<Vec<_>>())
        })
    }
}
