//! Tells Servo's selector parser what our names and pseudo-classes are.

use std::{fmt, slice};

use cssparser::{ParseError, ToCss, Token};
use html5ever::{LocalName, Namespace};
use precomputed_hash::PrecomputedHash;
use selectors::attr::{ParsedAttrSelectorOperation, ParsedCaseSensitivity};
use selectors::parser::{Component, ParseRelative, Selector, SelectorParseErrorKind};
use selectors::{SelectorImpl, SelectorList};

use super::pseudo::{Parsed, PseudoClass, PseudoElement, unknown, word};

/// Matching recurses once for each combinator, so the parts of one selector are limited.
const MAX_PARTS: usize = 2048;

/// A selector that is past a limit.
#[derive(Debug, thiserror::Error)]
pub(super) enum Excess {
    #[error("The selector has more than {MAX_PARTS} parts, which is the limit")]
    Parts,
    #[error("The selector nests more than {MAX_NESTING} brackets, which is the limit")]
    Nesting,
}

/// Within the parser's own limit, past which `:is` would silently match nothing.
const MAX_NESTING: u32 = 64;

/// Parses a selector list, if `text` is one. `is_pseudo_class` knows those that depend on an element's state.
pub(super) fn parse(
    text: &str,
    is_pseudo_class: &dyn Fn(&str) -> bool,
) -> Result<Option<SelectorList<Syntax>>, Excess> {
    check_nesting(&mut cssparser::Parser::new(text), 0).map_err(|_| Excess::Nesting)?;
    let mut input = cssparser::Parser::new(text);
    match SelectorList::parse(&Parser { is_pseudo_class }, &mut input, ParseRelative::No) {
        Ok(list) if most_parts(list.slice()) > MAX_PARTS => Err(Excess::Parts),
        parsed => Ok(parsed.ok().filter(|list| list.slice().iter().all(suits_chromium))),
    }
}

fn check_nesting(input: &mut cssparser::Parser<'_>, depth: u32) -> Result<(), ParseError<()>> {
    if depth > MAX_NESTING {
        return Err(ParseError::custom(()));
    }
    while let Ok(token) = input.next() {
        if matches!(token, Token::Function(_)) {
            input.parse_nested_block(|inner| check_nesting(inner, depth + 1))?;
        }
    }
    Ok(())
}

/// The parser accepts a little more than Chromium does.
fn suits_chromium(selector: &Selector<Syntax>) -> bool {
    let fits = |element| selector.iter().all(|part| is_state_of(element, part));
    !has_s_flag(selector) && selector.pseudo_element().copied().is_none_or(fits)
}

fn is_state_of(element: PseudoElement, part: &Component<Syntax>) -> bool {
    match part {
        Component::NonTSPseudoClass(state) => element.can_be(state),
        Component::Negation(list) => {
            list.slice().iter().flat_map(Selector::iter).all(|part| is_state_of(element, part))
        }
        _ => true,
    }
}

/// The standard has `[name=value s]`, and Chromium does not.
fn has_s_flag(selector: &Selector<Syntax>) -> bool {
    let flag = ParsedCaseSensitivity::ExplicitCaseSensitive;
    selector.iter_raw_match_order().any(|part| match part {
        Component::AttributeInNoNamespace { case_sensitivity, .. } => *case_sensitivity == flag,
        Component::AttributeOther(other) => matches!(
            other.operation,
            ParsedAttrSelectorOperation::WithValue { case_sensitivity, .. } if case_sensitivity == flag
        ),
        Component::Negation(list) => list.slice().iter().any(has_s_flag),
        Component::NthOf(nth) => nth.selectors().iter().any(has_s_flag),
        Component::Has(list) => list.iter().any(|relative| has_s_flag(&relative.selector)),
        _ => false,
    })
}

/// The parts of the longest selector, with those of the longest one inside it.
fn most_parts(selectors: &[Selector<Syntax>]) -> usize {
    let inside = |part: &Component<Syntax>| match part {
        Component::Is(list) | Component::Where(list) | Component::Negation(list) => {
            most_parts(list.slice())
        }
        Component::NthOf(nth) => most_parts(nth.selectors()),
        Component::Has(list) => {
            list.iter().map(|it| most_parts(slice::from_ref(&it.selector))).max().unwrap_or(0)
        }
        _ => 0,
    };
    let parts = |selector: &Selector<Syntax>| {
        selector.len() + selector.iter_raw_match_order().map(inside).max().unwrap_or(0)
    };
    selectors.iter().map(parts).max().unwrap_or(0)
}

#[derive(Clone, Debug)]
pub(super) struct Syntax;

impl SelectorImpl for Syntax {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Namespace;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Namespace;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = PseudoElement;
}

/// Any word in a selector.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Name(pub(super) LocalName);

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, output)
    }
}

impl PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        self.0.precomputed_hash()
    }
}

struct Parser<'a> {
    is_pseudo_class: &'a dyn Fn(&str) -> bool,
}

impl Parser<'_> {
    fn known(&self, class: PseudoClass) -> Parsed<PseudoClass> {
        if (self.is_pseudo_class)(&class.key) { Ok(class) } else { Err(unknown()) }
    }

    /// Checks the selectors inside a pseudo-class or a pseudo-element that never matches.
    fn compounds(&self, input: &mut cssparser::Parser<'_>) -> Parsed<usize> {
        let list = SelectorList::parse(self, input, ParseRelative::No)?;
        let is_complex =
            |selector| Selector::iter_raw_match_order(selector).any(Component::is_combinator);
        if list.slice().iter().any(is_complex) { Err(unknown()) } else { Ok(list.len()) }
    }
}

impl<'i> selectors::Parser<'i> for Parser<'_> {
    type Impl = Syntax;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn parse_part(&self) -> bool {
        true
    }

    fn parse_slotted(&self) -> bool {
        true
    }

    fn is_is_alias(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case("-webkit-any")
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Parsed<PseudoClass> {
        // An escaped bracket must not pass for the key of one that takes a word.
        if name.contains('(') {
            return Err(unknown());
        }
        self.known(PseudoClass { key: name.to_ascii_lowercase(), word: None })
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: &str,
        input: &mut cssparser::Parser<'i>,
        _after_part: bool,
    ) -> Parsed<PseudoClass> {
        let key = format!("{}()", name.to_ascii_lowercase());
        let word = match key.as_str() {
            "host-context()" if self.compounds(input)? == 1 => None,
            "active-view-transition-type()" => input.parse_comma_separated(word)?.pop(),
            _ => Some(word(input)?),
        };
        self.known(PseudoClass { key, word })
    }

    fn parse_pseudo_element(&self, name: &str) -> Parsed<PseudoElement> {
        PseudoElement::plain(name).ok_or_else(unknown)
    }

    fn parse_functional_pseudo_element(
        &self,
        name: &str,
        input: &mut cssparser::Parser<'i>,
    ) -> Parsed<PseudoElement> {
        if name.eq_ignore_ascii_case("cue") {
            self.compounds(input)?;
            return self.parse_pseudo_element(name);
        }
        PseudoElement::functional(name, input)
    }
}
