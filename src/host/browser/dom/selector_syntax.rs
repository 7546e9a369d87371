//! Tells Servo's selector parser what our names and pseudo-classes are.

use std::{fmt, slice};

use cssparser::{ParseError, ToCss, Token};
use html5ever::{LocalName, Namespace};
use precomputed_hash::PrecomputedHash;
use selectors::parser::{
    Component, NonTSPseudoClass, ParseRelative, PseudoElement, Selector, SelectorParseErrorKind,
};
use selectors::{SelectorImpl, SelectorList};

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
        parsed => Ok(parsed.ok()),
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
    type NonTSPseudoClass = Name;
    type PseudoElement = Name;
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

impl PseudoElement for Name {}

impl NonTSPseudoClass for Name {
    fn is_active_or_hover(&self) -> bool {
        matches!(self.as_ref(), "active" | "hover")
    }

    fn is_user_action_state(&self) -> bool {
        self.is_active_or_hover() || self.0.starts_with("focus")
    }
}

struct Parser<'a> {
    is_pseudo_class: &'a dyn Fn(&str) -> bool,
}

type Parsed = Result<Name, ParseError<SelectorParseErrorKind>>;

fn known(name: &str, is_known: impl Fn(&str) -> bool) -> Parsed {
    let name = name.to_ascii_lowercase();
    if is_known(&name) {
        Ok(name.as_str().into())
    } else {
        Err(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement))
    }
}

impl selectors::Parser<'_> for Parser<'_> {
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

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Parsed {
        known(name, self.is_pseudo_class)
    }

    fn parse_pseudo_element(&self, name: &str) -> Parsed {
        const NAMES: [&str; 7] =
            ["after", "before", "first-letter", "first-line", "marker", "placeholder", "selection"];
        known(name, |name| NAMES.contains(&name))
    }
}
