//! Carries out the parser's steps on real nodes.

use std::cell::Cell;

use html5ever::interface::NodeOrText;
use html5ever::{Attribute, QualName};
use rquickjs::class::{Trace, Tracer};
use rquickjs::function::IntoArgs;
use rquickjs::{Class, FromJs, Function, Object, Result, String as JsString};
use rustc_hash::FxHashMap;

use super::attributes::{self, MAX_ATTRIBUTES, too_many_attributes};
use super::node::{Kind, NodeRef, Tag};
use super::sink::{Created, Id, Place, Step};

pub(super) struct Builder<'js> {
    /// The `ParserHooks` of `dom.d.ts`, for all that is rare or observable. None of them runs a page's script.
    hooks: Object<'js>,
    text: Class<'js, Tag<'js>>,
    tags: FxHashMap<QualName, Class<'js, Tag<'js>>>,
    /// By [`Id`].
    nodes: Vec<NodeRef<'js>>,
    /// Cleared once no live list needs to hear of new elements, until JavaScript next runs.
    is_followed: Cell<bool>,
}

impl<'js> Trace<'js> for Builder<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        self.hooks.trace(tracer);
        self.text.trace(tracer);
        self.tags.values().for_each(|tag| tag.trace(tracer));
        self.nodes.trace(tracer);
    }
}

impl<'js> Builder<'js> {
    pub(super) fn new(root: NodeRef<'js>, hooks: Object<'js>) -> Result<Self> {
        Ok(Self {
            text: hooks.get("textTag")?,
            hooks,
            tags: FxHashMap::default(),
            nodes: vec![root],
            is_followed: Cell::new(true),
        })
    }

    pub(super) fn node(&self, id: Id) -> &NodeRef<'js> {
        &self.nodes[id]
    }

    pub(super) fn apply(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Create(created) => self.create(created).map(|node| self.nodes.push(node)),
            Step::Insert(place, child) => match (self.locate(place), child) {
                (Some((parent, next)), NodeOrText::AppendNode(id)) => {
                    self.insert(&parent, self.node(id), next)
                }
                (Some((parent, next)), NodeOrText::AppendText(text)) => {
                    self.insert_text(&parent, &text, next)
                }
                (None, _) => Ok(()),
            },
            Step::Remove(id) => self.detach(self.node(id)),
            Step::MoveChildren { from, to } => {
                let children: Vec<_> = self.node(from).children().collect();
                children.iter().try_for_each(|child| self.insert(self.node(to), child, None))
            }
            Step::AddAttributes(id, attributes) => {
                attributes.iter().try_for_each(|Attribute { name, value }| {
                    self.hook("addAttribute", (self.node(id).clone(), &*name.local, &**value))
                })
            }
            Step::Associate { control, form, parent } => {
                let [control, form, parent] =
                    [control, form, parent].map(|id| self.node(id).clone());
                if !self.node(0).runs_scripts.get() || form.contains(&parent) {
                    return Ok(());
                }
                self.hook("associate", (control, form, parent))
            }
            Step::Quirks => {
                self.node(0).quirks.set(true);
                Ok(())
            }
        }
    }

    /// Call before scripts get a turn.
    pub(super) fn pause(&self) {
        self.is_followed.set(true);
    }

    fn hook<R: FromJs<'js>>(&self, name: &str, arguments: impl IntoArgs<'js>) -> Result<R> {
        self.is_followed.set(true);
        self.hooks.get::<_, Function<'js>>(name)?.call(arguments)
    }

    fn string(&self, text: &str) -> Result<JsString<'js>> {
        JsString::from_str(self.hooks.ctx().clone(), text)
    }

    fn create(&mut self, created: Created) -> Result<NodeRef<'js>> {
        let document = self.node(0).document();
        match created {
            Created::Element { name, attributes, line } => {
                self.create_element(document, name, attributes, line)
            }
            Created::Comment(text) => NodeRef::new(
                &self.hooks.get("commentTag")?,
                Some(document),
                Some(self.string(&text)?),
            ),
            Created::Doctype([name, public, system]) => {
                self.hook("doctype", (document, &*name, &*public, &*system))
            }
            Created::ContentOf(template) => self.hook("contentOf", (self.node(template).clone(),)),
        }
    }

    fn create_element(
        &mut self,
        document: NodeRef<'js>,
        name: QualName,
        attributes: Vec<Attribute>,
        line: u64,
    ) -> Result<NodeRef<'js>> {
        if attributes.len() > MAX_ATTRIBUTES {
            return Err(too_many_attributes(document.ctx()));
        }
        if !self.tags.contains_key(&name) {
            let tag = self.hook("elementTag", (&*name.ns, &*name.local))?;
            self.tags.insert(name.clone(), tag);
        }
        let element = NodeRef::new(&self.tags[&name], Some(document), None)?;
        let has_handler = attributes.iter().any(|attribute| attribute.name.local.starts_with("on"));
        element.attributes.borrow_mut().reserve_exact(attributes.len());
        for Attribute { name, value } in attributes {
            let value = self.string(&value)?;
            element.attributes.borrow_mut().push(attributes::Attribute { name, value });
        }
        element.weigh_attributes()?;
        if has_handler || element.reactive {
            self.hook::<()>("created", (element.clone(), line))?;
        }
        Ok(element)
    }

    /// The parent, and the child to insert before.
    fn locate(&self, place: Place) -> Option<(NodeRef<'js>, Option<NodeRef<'js>>)> {
        match place {
            Place::Inside(id) => Some((self.node(id).clone(), None)),
            Place::Beside(id) => {
                Some((self.node(id).parent().unwrap_or_else(|| self.node(id).clone()), None))
            }
            Place::Before(id) => Some((self.node(id).parent()?, Some(self.node(id).clone()))),
            Place::Fostered { table, otherwise } => {
                self.locate(Place::Before(table)).or_else(|| self.locate(Place::Inside(otherwise)))
            }
        }
    }

    fn detach(&self, node: &NodeRef<'js>) -> Result<()> {
        if node.links.parent.is_some() { self.hook("remove", (node.clone(),)) } else { Ok(()) }
    }

    fn insert(
        &self,
        parent: &NodeRef<'js>,
        node: &NodeRef<'js>,
        next: Option<NodeRef<'js>>,
    ) -> Result<()> {
        // A script may have rearranged the open elements.
        if node.would_enclose(parent) || next.as_ref() == Some(node) {
            return Ok(());
        }
        self.detach(node)?;
        let reactive = parent.link(node, next);
        if parent.nearest_watched().is_some() {
            self.hook::<()>("inserted", (node.clone(),))?;
        }
        if self.is_followed.get() && node.is_element() && self.node(0).links.connected.get() {
            self.is_followed.set(self.hook("moved", (node.clone(),))?);
        }
        reactive.into_iter().try_for_each(|element| self.hook("connected", (element,)))
    }

    fn insert_text(
        &self,
        parent: &NodeRef<'js>,
        text: &str,
        next: Option<NodeRef<'js>>,
    ) -> Result<()> {
        let previous =
            next.as_ref().map_or_else(|| parent.links.last_child.get(), NodeRef::previous);
        match previous.filter(|previous| previous.kind == Kind::Text) {
            Some(previous) => self.hook("appendText", (previous, text)),
            None => {
                let node =
                    NodeRef::new(&self.text, Some(parent.document()), Some(self.string(text)?))?;
                self.insert(parent, &node, next)
            }
        }
    }
}
