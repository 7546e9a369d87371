//! An element's list of attributes.

use std::mem;

use html5ever::{LocalName, QualName, local_name, ns};
use rquickjs::{Ctx, Error, Exception, Result, String as JsString};

use super::node::NodeRef;
use crate::script::HeapBox;

/// Each use of an attribute searches the element's list, and so does the parser.
pub(super) const MAX_ATTRIBUTES: usize = 10_000;

/// Attributes that take less than this are not worth counting towards the memory limit.
const NEGLIGIBLE_BYTES: usize = 512;

pub(super) fn too_many_attributes(ctx: &Ctx<'_>) -> Error {
    let message =
        format!("An element has more than {MAX_ATTRIBUTES} attributes, which is the limit");
    Exception::throw_range(ctx, &message)
}

#[derive(Clone)]
pub(super) struct Attribute<'js> {
    pub(super) name: QualName,
    pub(super) value: JsString<'js>,
}

impl Attribute<'_> {
    fn has_qualified_name(&self, qualified: &str) -> bool {
        let local = match &self.name.prefix {
            Some(prefix) => {
                qualified.strip_prefix(&**prefix).and_then(|rest| rest.strip_prefix(':'))
            }
            None => Some(qualified),
        };
        local == Some(&*self.name.local)
    }
}

impl<'js> NodeRef<'js> {
    /// The value of an attribute that is in no namespace.
    pub(super) fn attribute(&self, local: &LocalName) -> Option<JsString<'js>> {
        let attributes = self.attributes.borrow();
        let found = attributes
            .iter()
            .find(|attribute| attribute.name.local == *local && attribute.name.ns == ns!());
        found.map(|attribute| attribute.value.clone())
    }

    /// The first attribute with this `prefix:local` name, which is lowercased for an HTML element.
    pub(super) fn attribute_named(&self, qualified: &str) -> Option<Attribute<'js>> {
        if self.is_html() && qualified.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return self.attribute_named(&qualified.to_ascii_lowercase());
        }
        self.attributes
            .borrow()
            .iter()
            .find(|attribute| attribute.has_qualified_name(qualified))
            .cloned()
    }

    pub(super) fn attribute_position(&self, name: &QualName) -> Option<usize> {
        self.attributes
            .borrow()
            .iter()
            .position(|attribute| attribute.name.expanded() == name.expanded())
    }

    /// Sets an attribute, or with `None` removes it. Returns its old value.
    pub(super) fn put_attribute(
        &self,
        name: QualName,
        value: Option<JsString<'js>>,
    ) -> Result<Option<JsString<'js>>> {
        let is_full = self.attributes.borrow().len() >= MAX_ATTRIBUTES;
        if is_full && value.is_some() && self.attribute_position(&name).is_none() {
            return Err(too_many_attributes(self.ctx()));
        }
        let indexed = name.local == local_name!("id") && self.links.connected.get();
        if indexed {
            self.index_id(false);
        }
        let old = self.store_attribute(name, value);
        if indexed {
            self.index_id(true);
        }
        if old.is_none() {
            self.weigh_attributes()?;
        }
        Ok(old)
    }

    /// Counts the list and its names towards the memory limit. The values are in the engine's heap already.
    pub(super) fn weigh_attributes(&self) -> Result<()> {
        let weigh = |Attribute { name, .. }: &Attribute| {
            size_of::<Attribute>() + name.local.len() + name.ns.len()
        };
        let weight: usize = self.attributes.borrow().iter().map(weigh).sum();
        if weight > NEGLIGIBLE_BYTES {
            let ballast = match self.ballast.take() {
                Some(enough) if **enough >= weight => enough,
                _ => Box::new(HeapBox::padded(self.ctx(), 2 * weight, 2 * weight)?),
            };
            self.ballast.set(Some(ballast));
        }
        Ok(())
    }

    fn store_attribute(
        &self,
        name: QualName,
        value: Option<JsString<'js>>,
    ) -> Option<JsString<'js>> {
        let position = self.attribute_position(&name);
        let mut attributes = self.attributes.borrow_mut();
        match (position, value) {
            (Some(position), Some(value)) => {
                Some(mem::replace(&mut attributes[position].value, value))
            }
            (Some(position), None) => Some(attributes.remove(position).value),
            (None, Some(value)) => {
                let is_style = |last: &Attribute<'js>| last.name.local == local_name!("style");
                let yields = self.style_stays_last.get() && attributes.last().is_some_and(is_style);
                let place = attributes.len() - usize::from(yields);
                attributes.insert(place, Attribute { name, value });
                None
            }
            (None, None) => None,
        }
    }
}
