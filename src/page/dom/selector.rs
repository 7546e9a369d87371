//! A parsed selector list, and the searches that it can make.

use rquickjs::class::{Trace, Tracer};
use rquickjs::{Exception, Object, Result};
use selectors::SelectorList;
use selectors::parser::Component;

use super::matcher::Matcher;
use super::node::{NodeRef, js_class};
use super::selector_syntax::{self, Syntax};
use crate::script::Work;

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
    /// `None` if `text` is no selector. One that is too large throws.
    pub(super) fn parse(text: &str, pseudo_classes: Object<'js>) -> Result<Option<Self>> {
        let is_known = |name: &str| pseudo_classes.contains_key(name).unwrap_or(false);
        match selector_syntax::parse(text, &is_known) {
            Ok(list) => Ok(list.map(|list| Self { list, pseudo_classes })),
            Err(excess) => Err(Exception::throw_range(pseudo_classes.ctx(), &excess.to_string())),
        }
    }

    /// The first `limit` descendants of `root` that match.
    pub(super) fn query(&self, root: &NodeRef<'js>, limit: usize) -> Result<Vec<NodeRef<'js>>> {
        match self.required_id().filter(|id| root.is_unique_id(id)) {
            Some(id) => {
                let holder = root.document().element_by_id(id);
                let inside = holder.filter(|node| node != root && root.contains(node));
                self.filter(root, inside.into_iter(), limit)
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
        let mut matcher = Matcher::new(scope, &self.pseudo_classes);
        let (mut found, mut tested) = (Vec::new(), 0);
        for element in nodes.filter(|node| node.is_element()) {
            tested += 1;
            if matcher.matches_any(self.list.slice(), &element)? {
                found.push(element);
                if found.len() == limit {
                    break;
                }
            }
        }
        Work::Node.charge(scope.ctx(), tested);
        Ok(found)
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
