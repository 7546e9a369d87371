//! Matches selectors against nodes, with Servo's `selectors`.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::iter::successors;

use html5ever::{LocalName, Namespace, local_name};
use rquickjs::class::{Trace, Tracer};
use rquickjs::{Error, Function, Object, Result};
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::context::{
    MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode, SelectorCaches,
};
use selectors::matching::{ElementSelectorFlags, MatchingContext, matches_selector_list};
use selectors::parser::Component;
use selectors::{Element, OpaqueElement, SelectorList};

use super::node::{Kind, Node, NodeRef, js_class, with_text};
use super::selector_syntax::{self, Name, Syntax};

/// A parsed selector list.
pub(super) struct Selector<'js> {
    list: SelectorList<Syntax>,
    /// A JavaScript predicate for each pseudo-class that depends on state, such as `checked`.
    pseudo_classes: Object<'js>,
}
js_class!(Selector, Readable);

impl<'js> Trace<'js> for Selector<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        self.pseudo_classes.trace(tracer);
    }
}

impl<'js> Selector<'js> {
    pub(super) fn parse(text: &str, pseudo_classes: Object<'js>) -> Option<Self> {
        let list = selector_syntax::parse(text, &|name| {
            pseudo_classes.contains_key(name).unwrap_or(false)
        })?;
        Some(Self { list, pseudo_classes })
    }

    /// The first `limit` descendants of `root` that match.
    pub(super) fn query(&self, root: &NodeRef<'js>, limit: usize) -> Result<Vec<NodeRef<'js>>> {
        match self.required_id().filter(|id| root.is_unique_id(id)) {
            Some(id) => {
                let is_inside = |node: &NodeRef<'js>| {
                    successors(node.parent(), NodeRef::parent).any(|up| up == *root)
                };
                self.filter(
                    root,
                    root.document().element_by_id(id).into_iter().filter(is_inside),
                    limit,
                )
            }
            None => self.filter(root, root.descendants(), limit),
        }
    }

    /// The first `limit` of `nodes` that match, where `:scope` means `scope`.
    pub(super) fn filter(
        &self,
        scope: &NodeRef<'js>,
        nodes: impl Iterator<Item = NodeRef<'js>>,
        limit: usize,
    ) -> Result<Vec<NodeRef<'js>>> {
        let mut caches = SelectorCaches::default();
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut caches,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        context.scope_element = scope.is_element().then(|| identity(scope));
        let visit = Visit {
            nodes: RefCell::default(),
            pseudo_classes: &self.pseudo_classes,
            error: Cell::new(None),
        };
        let matches = |node: &NodeRef<'js>| {
            visit.nodes.borrow_mut().clear();
            node.is_element()
                && matches_selector_list(&self.list, visit.enter(node.clone()), &mut context)
        };
        let found = nodes.filter(matches).take(limit).collect();
        visit.error.take().map_or(Ok(found), Err)
    }

    /// An id that every match must have.
    fn required_id(&self) -> Option<&str> {
        let [selector] = self.list.slice() else { return None };
        selector.iter().find_map(|component| match component {
            Component::ID(id) => Some(id.as_ref()),
            _ => None,
        })
    }
}

fn identity(node: &Node<'_>) -> OpaqueElement {
    OpaqueElement::new(node)
}

/// Holds the nodes that one match looks at, because the matcher wants references that it can copy.
struct Visit<'a, 'js> {
    nodes: RefCell<Vec<NodeRef<'js>>>,
    pseudo_classes: &'a Object<'js>,
    error: Cell<Option<Error>>,
}

impl<'js> Visit<'_, 'js> {
    fn enter(&self, node: NodeRef<'js>) -> Visited<'_, 'js> {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(node);
        Visited { visit: self, index: nodes.len() - 1 }
    }

    /// The matcher cannot fail, so an error waits for its end.
    fn or_false(&self, result: Result<bool>) -> bool {
        result.unwrap_or_else(|error| {
            self.error.set(Some(error));
            false
        })
    }
}

#[derive(Clone, Copy)]
struct Visited<'a, 'js> {
    visit: &'a Visit<'a, 'js>,
    index: usize,
}

impl<'js> Visited<'_, 'js> {
    fn read<R>(&self, read: impl FnOnce(&NodeRef<'js>) -> R) -> R {
        read(&self.visit.nodes.borrow()[self.index])
    }

    fn go(&self, step: impl FnOnce(&NodeRef<'js>) -> Option<NodeRef<'js>>) -> Option<Self> {
        self.read(step).map(|node| self.visit.enter(node))
    }

    fn attribute_is(&self, name: &LocalName, test: impl FnOnce(&str) -> bool) -> bool {
        self.read(|node| node.attribute(name))
            .is_some_and(|value| self.visit.or_false(with_text(value, test)))
    }
}

impl fmt::Debug for Visited<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.read(|node| write!(f, "<{}>", &*node.name.local))
    }
}

impl Element for Visited<'_, '_> {
    type Impl = Syntax;

    fn opaque(&self) -> OpaqueElement {
        self.read(|node| identity(node))
    }

    fn parent_element(&self) -> Option<Self> {
        self.go(|node| node.parent().filter(|parent| parent.is_element()))
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.go(|node| node.clone().sibling_at(-1, true))
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.go(|node| node.clone().sibling_at(1, true))
    }

    fn first_element_child(&self) -> Option<Self> {
        self.go(|node| node.children().find(|child| child.is_element()))
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.read(|node| node.is_html())
    }

    fn has_local_name(&self, name: &Name) -> bool {
        self.read(|node| node.name.local == name.0)
    }

    fn has_namespace(&self, namespace: &Namespace) -> bool {
        self.read(|node| node.name.ns == *namespace)
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.read(|node| other.read(|other| node.name.expanded() == other.name.expanded()))
    }

    fn attr_matches(
        &self,
        namespace: &NamespaceConstraint<&Namespace>,
        name: &Name,
        operation: &AttrSelectorOperation<&Name>,
    ) -> bool {
        self.read(|node| {
            node.attributes.borrow().iter().any(|attribute| {
                attribute.name.local == name.0
                    && !matches!(namespace, NamespaceConstraint::Specific(wanted) if **wanted != attribute.name.ns)
                    && self.visit.or_false(with_text(attribute.value.clone(), |value| operation.eval_str(value)))
            })
        })
    }

    fn has_id(&self, id: &Name, case: CaseSensitivity) -> bool {
        self.attribute_is(&local_name!("id"), |own| case.eq(own.as_bytes(), id.0.as_bytes()))
    }

    fn has_class(&self, class: &Name, case: CaseSensitivity) -> bool {
        self.attribute_is(&local_name!("class"), |classes| {
            classes.split_ascii_whitespace().any(|own| case.eq(own.as_bytes(), class.0.as_bytes()))
        })
    }

    fn match_non_ts_pseudo_class(&self, name: &Name, _: &mut MatchingContext<Syntax>) -> bool {
        let predicate = self.visit.pseudo_classes.get::<_, Function>(name.as_ref());
        self.visit
            .or_false(predicate.and_then(|predicate| predicate.call((self.read(Clone::clone),))))
    }

    fn is_empty(&self) -> bool {
        self.read(|node| {
            node.children().all(|child| match (child.kind, child.data.get()) {
                (Kind::Text, Some(data)) => self.visit.or_false(with_text(data, str::is_empty)),
                (kind, _) => kind != Kind::Element,
            })
        })
    }

    fn is_root(&self) -> bool {
        self.read(|node| node.parent().is_some_and(|parent| parent.kind == Kind::Document))
    }

    // The rest serves shadow trees, pseudo-elements and restyling, none of which exist here.

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &Name, _: &mut MatchingContext<Syntax>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_link(&self) -> bool {
        false
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
