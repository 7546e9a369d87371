//! Matches parsed selectors against elements.
//!
//! Whatever looks at many elements (a combinator, `:has`, `:nth-child`) notes its answer for each one that it passes.
//! So a search costs at most the size of the tree times that of the selector, whatever their shapes. Recursion follows
//! the selector, whose size is limited, and never the tree.

use std::ptr;

use html5ever::{LocalName, local_name, ns};
use rquickjs::{Exception, Function, Object, Result, String as JsString};
use rustc_hash::FxHashMap;
use selectors::attr::{
    AttrSelectorOperator, AttrSelectorWithOptionalNamespace, CaseSensitivity, NamespaceConstraint,
    ParsedAttrSelectorOperation, ParsedCaseSensitivity,
};
use selectors::parser::{Combinator, Component, NthSelectorData, Selector};

use super::node::{Kind, Node, NodeRef, with_text};
use super::pseudo::PseudoClass;
use super::selector_syntax::{Name, Syntax};

/// The notes lie outside the script's heap, so they have a limit of their own.
const MAX_NOTES: usize = 7_000_000;

/// A selector or a run of it, from right to left: a compound, a combinator, a compound, and so on.
type Parts = [Component<Syntax>];

/// The addresses of a part of the selector, and of an element.
type Question = (usize, usize);

type Step<'js> = fn(&NodeRef<'js>) -> Option<NodeRef<'js>>;

fn question<T>(part: &T, element: &Node<'_>) -> Question {
    (ptr::from_ref(part).addr(), ptr::from_ref(element).addr())
}

/// One search, during which the tree does not change.
pub(super) struct Matcher<'a, 'js> {
    scope: &'a NodeRef<'js>,
    pseudo_classes: &'a Object<'js>,
    /// What the pseudo-classes note for themselves. Made when first needed.
    their_notes: Option<Object<'js>>,
    /// How classes and ids are compared.
    case: CaseSensitivity,
    /// A yes or no, or an element's place among its siblings.
    notes: FxHashMap<Question, u32>,
}

impl<'a, 'js> Matcher<'a, 'js> {
    pub(super) fn new(scope: &'a NodeRef<'js>, pseudo_classes: &'a Object<'js>) -> Self {
        let case = sensitivity(scope.document().quirks.get());
        Self { scope, pseudo_classes, their_notes: None, case, notes: FxHashMap::default() }
    }

    pub(super) fn matches_any(
        &mut self,
        selectors: &[Selector<Syntax>],
        element: &NodeRef<'js>,
    ) -> Result<bool> {
        try_any(selectors, |selector| self.matches(parts_of(selector), element))
    }

    fn matches(&mut self, parts: &Parts, element: &NodeRef<'js>) -> Result<bool> {
        for (index, part) in parts.iter().enumerate() {
            if let Component::Combinator(combinator) = part {
                let mut test =
                    |this: &mut Self, other: &_| this.matches(&parts[index + 1..], other);
                let step: Step<'js> = if combinator.is_sibling() {
                    NodeRef::previous_element
                } else {
                    parent_element
                };
                return match combinator {
                    Combinator::Descendant | Combinator::LaterSibling => {
                        self.any_along(part, step(element), step, &mut test)
                    }
                    _ => step(element).map_or(Ok(false), |other| test(self, &other)),
                };
            }
            if !self.matches_simple(part, element)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Reads a selector of `:has` from left to right. The leftmost compound of `parts` is `element` itself.
    fn leads_on(&mut self, parts: &Parts, element: &NodeRef<'js>) -> Result<bool> {
        let Some(index) = parts.iter().rposition(Component::is_combinator) else {
            return self.matches(parts, element);
        };
        if !self.matches(&parts[index + 1..], element)? {
            return Ok(false);
        }
        let (link, next) = (&parts[index], NodeRef::next_element);
        let mut test = |this: &mut Self, other: &_| this.leads_on(&parts[..index], other);
        match link.as_combinator() {
            Some(Combinator::Descendant) => self.any_inside(link, element, &mut test),
            Some(Combinator::Child) => {
                self.any_along(link, element.first_element(), next, &mut test)
            }
            Some(Combinator::LaterSibling) => self.any_along(link, next(element), next, &mut test),
            _ => next(element).map_or(Ok(false), |other| test(self, &other)),
        }
    }

    /// Whether `start`, or an element that repeated steps lead to, passes the test that `link` stands for.
    fn any_along(
        &mut self,
        link: &Component<Syntax>,
        start: Option<NodeRef<'js>>,
        step: Step<'js>,
        test: &mut dyn FnMut(&mut Self, &NodeRef<'js>) -> Result<bool>,
    ) -> Result<bool> {
        let (mut cursor, mut passed) = (start, Vec::new());
        let answer = loop {
            let Some(element) = cursor else { break false };
            if let Some(known) = self.recall(link, &element) {
                break known;
            }
            passed.push(question(link, &element));
            if test(self, &element)? {
                break true;
            }
            cursor = step(&element);
        };
        passed.into_iter().try_for_each(|asked| self.note(asked, answer.into()))?;
        Ok(answer)
    }

    /// Whether a descendant of `root` passes the test that `link` stands for.
    fn any_inside(
        &mut self,
        link: &Component<Syntax>,
        root: &NodeRef<'js>,
        test: &mut dyn FnMut(&mut Self, &NodeRef<'js>) -> Result<bool>,
    ) -> Result<bool> {
        let Some(first) = root.first_element() else { return Ok(false) };
        if let Some(known) = self.recall(link, root) {
            return Ok(known);
        }
        let (mut open, mut cursor) = (vec![root.clone()], Some(first));
        while let Some(parent) = open.last() {
            let Some(element) = cursor else {
                self.note(question(link, parent), false.into())?;
                cursor = open.pop().and_then(|finished| finished.next_element());
                continue;
            };
            let known = self.recall(link, &element);
            if known == Some(true) || test(self, &element)? {
                open.iter().try_for_each(|above| self.note(question(link, above), true.into()))?;
                return Ok(true);
            }
            cursor = element.first_element().filter(|_| known.is_none());
            match cursor {
                Some(_) => open.push(element),
                None => cursor = element.next_element(),
            }
        }
        Ok(false)
    }

    fn recall(&self, link: &Component<Syntax>, element: &Node<'js>) -> Option<bool> {
        self.notes.get(&question(link, element)).map(|answer| *answer != 0)
    }

    fn note(&mut self, asked: Question, answer: u32) -> Result<()> {
        if self.notes.len() == MAX_NOTES {
            let message = format!(
                "The selector relates more than {MAX_NOTES} pairs of elements, which is the limit"
            );
            return Err(Exception::throw_range(self.scope.ctx(), &message));
        }
        self.notes.insert(asked, answer);
        Ok(())
    }

    fn matches_simple(&mut self, part: &Component<Syntax>, element: &NodeRef<'js>) -> Result<bool> {
        Ok(match part {
            Component::LocalName(name) => is_named(&element.name.local, &name.lower_name, element),
            Component::ID(id) => {
                attribute_is(element, &local_name!("id"), |own| self.is_same(own, id))?
            }
            Component::Class(class) => attribute_is(element, &local_name!("class"), |own| {
                own.split_ascii_whitespace().any(|own| self.is_same(own, class))
            })?,
            Component::AttributeInNoNamespaceExists { local_name_lower, .. } => {
                attribute_of(element, local_name_lower).is_some()
            }
            Component::AttributeInNoNamespace { local_name, operator, value, case_sensitivity } => {
                let test = value_test(*operator, value, *case_sensitivity, element);
                attribute_of(element, local_name).map_or(Ok(false), |own| with_text(own, test))?
            }
            Component::AttributeOther(wanted) => has_attribute(element, wanted)?,
            Component::ExplicitUniversalType
            | Component::ExplicitAnyNamespace
            | Component::RelativeSelectorAnchor => true,
            Component::ExplicitNoNamespace => element.name.ns == ns!(),
            Component::Scope | Component::ParentSelector if self.scope.is_element() => {
                element == self.scope
            }
            Component::Scope | Component::ParentSelector | Component::Root => {
                element.parent().is_some_and(|parent| parent.kind == Kind::Document)
            }
            Component::Empty => !try_any(element.children(), is_content)?,
            Component::Nth(nth) => self.is_nth(nth, &[], element)?,
            Component::NthOf(nth) => self.is_nth(nth.nth_data(), nth.selectors(), element)?,
            Component::Is(list) | Component::Where(list) => {
                self.matches_any(list.slice(), element)?
            }
            Component::Negation(list) => !self.matches_any(list.slice(), element)?,
            Component::Has(list) => {
                try_any(list, |relative| self.leads_on(parts_of(&relative.selector), element))?
            }
            Component::NonTSPseudoClass(class) => self.is_in_state(class, element)?,
            // Pseudo-elements, shadow trees, and what a forgiving list could not parse.
            _ => false,
        })
    }

    fn is_same(&self, own: &str, wanted: &Name) -> bool {
        self.case.eq(own.as_bytes(), wanted.0.as_bytes())
    }

    fn is_in_state(&mut self, class: &PseudoClass, element: &NodeRef<'js>) -> Result<bool> {
        let notes = match &self.their_notes {
            Some(notes) => notes,
            None => self.their_notes.insert(Object::new(element.ctx().clone())?),
        };
        let test: Function = self.pseudo_classes.get(class.key.as_str())?;
        test.call((element.clone(), notes.clone(), class.word.as_deref()))
    }

    fn is_nth(
        &mut self,
        nth: &NthSelectorData,
        among: &[Selector<Syntax>],
        element: &NodeRef<'js>,
    ) -> Result<bool> {
        if among.is_empty() && !nth.ty.is_of_type() {
            let total = element.parent().map_or(1, |parent| parent.child_count(true));
            let index = element.index(true);
            let place = if nth.ty.is_from_end() { total - index } else { index + 1 };
            return Ok(
                nth.an_plus_b.matches_index(place as i32) && (total == 1 || !nth.ty.is_only())
            );
        }
        let asked = question(nth, element);
        if !self.notes.contains_key(&asked) {
            self.number_siblings(nth, among, element)?;
        }
        let place = self.notes[&asked];
        Ok(place != 0 && nth.an_plus_b.matches_index(place.cast_signed()))
    }

    /// Notes each sibling's place, from 1, as `nth` counts it. One that does not count gets 0.
    fn number_siblings(
        &mut self,
        nth: &NthSelectorData,
        among: &[Selector<Syntax>],
        element: &NodeRef<'js>,
    ) -> Result<()> {
        let mut siblings = match element.parent() {
            Some(parent) => parent.children().filter(|child| child.is_element()).collect(),
            None => vec![element.clone()],
        };
        if nth.ty.is_from_end() {
            siblings.reverse();
        }
        let group = |sibling| nth.ty.is_of_type().then(|| type_of(sibling));
        let mut counts = FxHashMap::<_, u32>::default();
        for sibling in &siblings {
            let count = counts.entry(group(sibling)).or_default();
            let is_counted = among.is_empty() || self.matches_any(among, sibling)?;
            *count += u32::from(is_counted);
            self.note(question(nth, sibling), if is_counted { *count } else { 0 })?;
        }
        if nth.ty.is_only() {
            for sibling in siblings.iter().filter(|sibling| counts[&group(sibling)] > 1) {
                self.note(question(nth, sibling), 0)?;
            }
        }
        Ok(())
    }
}

fn parts_of(selector: &Selector<Syntax>) -> &Parts {
    selector.iter_raw_match_order().as_slice()
}

fn type_of<'a>(element: &'a NodeRef<'_>) -> html5ever::ExpandedName<'a> {
    element.name.expanded()
}

fn parent_element<'js>(node: &NodeRef<'js>) -> Option<NodeRef<'js>> {
    node.parent().filter(|parent| parent.is_element())
}

fn try_any<T>(
    items: impl IntoIterator<Item = T>,
    test: impl FnMut(T) -> Result<bool>,
) -> Result<bool> {
    items.into_iter().map(test).find(|result| !matches!(result, Ok(false))).unwrap_or(Ok(false))
}

/// Chromium lowers a selector's names, and then ignores case for the likes of SVG's `foreignObject` and `viewBox`.
fn is_named(own: &LocalName, lowercase: &Name, element: &Node<'_>) -> bool {
    *own == lowercase.0 || (!element.is_html() && own.eq_ignore_ascii_case(&lowercase.0))
}

fn attribute_of<'js>(element: &NodeRef<'js>, lowercase: &Name) -> Option<JsString<'js>> {
    let attributes = element.attributes.borrow();
    let found = attributes
        .iter()
        .find(|own| is_named(&own.name.local, lowercase, element) && own.name.ns == ns!());
    found.map(|own| own.value.clone())
}

fn is_content(child: NodeRef<'_>) -> Result<bool> {
    match child.data.get() {
        Some(data) if child.kind == Kind::Text => with_text(data, |text| !text.is_empty()),
        _ => Ok(child.is_element()),
    }
}

fn attribute_is(
    element: &NodeRef<'_>,
    name: &LocalName,
    test: impl FnOnce(&str) -> bool,
) -> Result<bool> {
    element.attribute(name).map_or(Ok(false), |value| with_text(value, test))
}

fn value_test<'a>(
    operator: AttrSelectorOperator,
    wanted: &'a Name,
    case: ParsedCaseSensitivity,
    element: &Node<'_>,
) -> impl FnOnce(&str) -> bool + use<'a> {
    let ignores_case = match case {
        ParsedCaseSensitivity::AsciiCaseInsensitive => true,
        ParsedCaseSensitivity::AsciiCaseInsensitiveIfInHtmlElementInHtmlDocument => {
            element.is_html()
        }
        _ => false,
    };
    move |own| operator.eval_str(own, &wanted.0, sensitivity(ignores_case))
}

fn sensitivity(ignores_case: bool) -> CaseSensitivity {
    if ignores_case {
        CaseSensitivity::AsciiCaseInsensitive
    } else {
        CaseSensitivity::CaseSensitive
    }
}

/// For a selector that has a namespace, or a name with a capital letter.
fn has_attribute(
    element: &NodeRef<'_>,
    wanted: &AttrSelectorWithOptionalNamespace<Syntax>,
) -> Result<bool> {
    let any_namespace = matches!(wanted.namespace(), Some(NamespaceConstraint::Any));
    let attributes = element.attributes.borrow();
    let named = attributes.iter().filter(|own| {
        is_named(&own.name.local, &wanted.local_name_lower, element)
            && (any_namespace || own.name.ns == ns!())
    });
    try_any(named, |own| match &wanted.operation {
        ParsedAttrSelectorOperation::Exists => Ok(true),
        ParsedAttrSelectorOperation::WithValue { operator, case_sensitivity, value } => {
            with_text(own.value.clone(), value_test(*operator, value, *case_sensitivity, element))
        }
    })
}
