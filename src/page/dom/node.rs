//! A node: Rust data inside a JavaScript object.
//!
//! Links between nodes are JavaScript references, reported to the engine's collector. So a tree lives exactly as long
//! as a script can reach one of its nodes, and the engine frees it without recursion, however deep it is.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use html5ever::{QualName, ns};
use rquickjs::class::{Trace, Tracer};
use rquickjs::{Class, Ctx, Exception, FromJs, IntoJs, Object, Result, String as JsString, Value};

use super::attributes::Attribute;
use super::ids::IdIndex;
use super::positions::ChildTable;
use crate::script::{self, HeapBox};

/// Lets a type whose only lifetime is `'js` live inside a JavaScript object.
macro_rules! js_class {
    ($name:ident, $mutability:ident) => {
        crate::script::js_lifetime!($name<'js>);

        impl<'js> rquickjs::class::JsClass<'js> for $name<'js> {
            const NAME: &'static str = stringify!($name);
            type Mutable = rquickjs::class::$mutability;

            fn constructor(
                _: &rquickjs::Ctx<'js>,
            ) -> rquickjs::Result<Option<rquickjs::Constructor<'js>>> {
                Ok(None)
            }
        }
    };
}
pub(super) use js_class;

/// The sorts of node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Element,
    Text,
    Comment,
    Document,
    Doctype,
    Fragment,
    /// An `Attr`, which is never part of a tree.
    Attribute,
}

impl Kind {
    pub(super) fn from_node_type(node_type: u8) -> Self {
        match node_type {
            1 => Self::Element,
            3 => Self::Text,
            8 => Self::Comment,
            9 => Self::Document,
            10 => Self::Doctype,
            11 => Self::Fragment,
            _ => Self::Attribute,
        }
    }
}

/// What all nodes of one kind and name share.
pub(super) struct Tag<'js> {
    pub(super) kind: Kind,
    pub(super) name: QualName,
    pub(super) prototype: Object<'js>,
    /// Whether such an element does something when it joins a document, as a script does.
    pub(super) reactive: bool,
}
js_class!(Tag, Readable);

impl<'js> Trace<'js> for Tag<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        self.prototype.trace(tracer);
    }
}

/// A replaceable reference that is never borrowed, so that the collector can always see it.
pub(super) struct Slot<T>(Cell<Option<T>>);

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self(Cell::new(None))
    }
}

impl<T: Clone> Slot<T> {
    pub(super) fn get(&self) -> Option<T> {
        self.peek(Clone::clone)
    }

    pub(super) fn set(&self, value: Option<T>) {
        self.0.set(value);
    }

    pub(super) fn take(&self) -> Option<T> {
        self.0.take()
    }

    pub(super) fn is_some(&self) -> bool {
        self.peek(Option::is_some)
    }

    fn peek<R>(&self, read: impl FnOnce(&Option<T>) -> R) -> R {
        let value = self.0.take();
        let result = read(&value);
        self.0.set(value);
        result
    }
}

impl<'js, T: Clone + Trace<'js>> Trace<'js> for Slot<T> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        self.peek(|value| value.trace(tracer));
    }
}

type Link<'js> = Slot<NodeRef<'js>>;

/// A node's place in its tree.
#[derive(Default)]
pub(super) struct Links<'js> {
    pub(super) parent: Link<'js>,
    pub(super) first_child: Link<'js>,
    pub(super) last_child: Link<'js>,
    pub(super) previous: Link<'js>,
    pub(super) next: Link<'js>,
    /// Empty for a document.
    pub(super) document: Link<'js>,
    /// The nearest ancestor that is `watched`, so that finding a mutation's observers does not cost the tree's depth.
    pub(super) watcher: Link<'js>,
    /// A template's content, and that fragment's template.
    pub(super) partner: Link<'js>,
    pub(super) child_count: Cell<u32>,
    pub(super) element_count: Cell<u32>,
    pub(super) table: RefCell<Option<Box<ChildTable<'js>>>>,
    /// This node's place in its parent's table, if it is there.
    pub(super) position: Cell<u32>,
    /// Changes whenever the list of children does.
    pub(super) version: Cell<u32>,
    pub(super) connected: Cell<bool>,
    /// Whether a mutation observer was ever registered here.
    pub(super) watched: Cell<bool>,
}

pub(super) struct Node<'js> {
    pub(super) tag: Class<'js, Tag<'js>>,
    pub(super) kind: Kind,
    pub(super) name: QualName,
    pub(super) reactive: bool,
    pub(super) links: Links<'js>,
    pub(super) attributes: RefCell<Vec<Attribute<'js>>>,
    /// Stands in the engine's heap for attributes that take much memory. It holds its own size.
    pub(super) ballast: Cell<Option<Box<HeapBox<'js, usize>>>>,
    /// Chromium adds the attribute for a `style` object only when it is looked at, so until then others go before it.
    pub(super) style_stays_last: Cell<bool>,
    /// The content of a text or comment, or a doctype's name.
    pub(super) data: Slot<JsString<'js>>,
    /// What the JavaScript half remembers about this node, if anything.
    pub(super) state: Slot<Object<'js>>,
    /// Only a document has one.
    pub(super) ids: Option<Box<IdIndex<'js>>>,
    /// Whether this is a document in quirks mode.
    pub(super) quirks: Cell<bool>,
    /// Whether this is a window's document, and scripts run in it.
    pub(super) runs_scripts: Cell<bool>,
    /// Whether this is a document from a `srcdoc`, which needs no doctype to stay out of quirks mode.
    pub(super) is_srcdoc: Cell<bool>,
}

impl<'js> Trace<'js> for Node<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        let Links {
            parent,
            first_child,
            last_child,
            previous,
            next,
            document,
            watcher,
            partner,
            ..
        } = &self.links;
        for link in [parent, first_child, last_child, previous, next, document, watcher, partner] {
            link.trace(tracer);
        }
        // It is never borrowed while the collector can run.
        if let Ok(Some(table)) = self.links.table.try_borrow().as_deref() {
            table.trace(tracer);
        }
        self.tag.trace(tracer);
        self.data.trace(tracer);
        self.state.trace(tracer);
        if let Some(ids) = &self.ids {
            ids.trace(tracer);
        }
        // Even a string refers to a realm, which could not be freed if that went unreported.
        if let Ok(attributes) = self.attributes.try_borrow() {
            attributes.iter().for_each(|attribute| attribute.value.trace(tracer));
        }
    }
}

impl Node<'_> {
    pub(super) fn is_element(&self) -> bool {
        self.kind == Kind::Element
    }

    pub(super) fn is_html(&self) -> bool {
        self.name.ns == ns!(html)
    }
}

/// What a node's JavaScript object holds.
struct Owner<'js>(HeapBox<'js, Node<'js>>);
js_class!(Owner, Readable);

impl<'js> Trace<'js> for Owner<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        self.0.trace(tracer);
    }
}

/// A counted reference to a node. Two are equal if they are the same node.
#[derive(Clone, PartialEq)]
pub(super) struct NodeRef<'js>(Class<'js, Owner<'js>>);

impl<'js> NodeRef<'js> {
    /// Makes a node that belongs to `document`, or else is a document.
    pub(super) fn new(
        tag: &Class<'js, Tag<'js>>,
        document: Option<Self>,
        data: Option<JsString<'js>>,
    ) -> Result<Self> {
        let shared = tag.borrow();
        let is_document = shared.kind == Kind::Document;
        let node = Node {
            tag: tag.clone(),
            kind: shared.kind,
            name: shared.name.clone(),
            reactive: shared.reactive,
            links: Links {
                document: Slot(Cell::new(document)),
                connected: Cell::new(is_document),
                ..Links::default()
            },
            attributes: RefCell::default(),
            ballast: Cell::new(None),
            style_stays_last: Cell::new(false),
            data: Slot(Cell::new(data)),
            state: Slot::default(),
            ids: is_document.then(Box::default),
            quirks: Cell::new(false),
            runs_scripts: Cell::new(false),
            is_srcdoc: Cell::new(false),
        };
        Class::instance_proto(Owner(HeapBox::new(tag.ctx(), node)?), shared.prototype.clone())
            .map(Self)
    }

    pub(super) fn cast(value: &Value<'js>) -> Option<Self> {
        value.as_object().and_then(Class::from_object).map(Self)
    }

    pub(super) fn ctx(&self) -> &Ctx<'js> {
        self.0.ctx()
    }
}

impl<'js> Deref for NodeRef<'js> {
    type Target = Node<'js>;

    fn deref(&self) -> &Node<'js> {
        &script::contents(&self.0).0
    }
}

impl<'js> Trace<'js> for NodeRef<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        self.0.trace(tracer);
    }
}

impl<'js> FromJs<'js> for NodeRef<'js> {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        Self::cast(&value)
            .ok_or_else(|| Exception::throw_type(ctx, "The value is not of type 'Node'."))
    }
}

impl<'js> IntoJs<'js> for NodeRef<'js> {
    fn into_js(self, _: &Ctx<'js>) -> Result<Value<'js>> {
        Ok(self.0.into_value())
    }
}

/// Refuses text that no string could hold, while it is still being put together outside the script's heap.
pub(super) fn check_length(ctx: &Ctx<'_>, bytes: usize) -> Result<()> {
    if bytes >> 30 == 0 {
        Ok(())
    } else {
        Err(Exception::throw_range(ctx, "Invalid string length"))
    }
}

/// Lends a string's text, without a copy if it is ASCII.
pub(super) fn with_text<R>(string: JsString<'_>, read: impl FnOnce(&str) -> R) -> Result<R> {
    let bytes = string.to_cstring()?;
    Ok(match str::from_utf8(bytes.as_bytes()) {
        Ok(text) => read(text),
        Err(_) => read(&String::from_utf8_lossy(bytes.as_bytes())),
    })
}
