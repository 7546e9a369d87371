//! Tells Servo's selector parser what our names and pseudo-classes are.

use std::fmt;

use cssparser::{ParseError, ToCss};
use html5ever::{LocalName, Namespace};
use precomputed_hash::PrecomputedHash;
use selectors::parser::{NonTSPseudoClass, ParseRelative, PseudoElement, SelectorParseErrorKind};
use selectors::{SelectorImpl, SelectorList};

/// Matching recurses once for each combinator, so the parts of one selector are limited.
const MAX_PARTS: usize = 2048;

/// Parses a selector list. `is_pseudo_class` knows the pseudo-classes that depend on an element's state.
pub(super) fn parse(
    text: &str,
    is_pseudo_class: &dyn Fn(&str) -> bool,
) -> Option<SelectorList<Syntax>> {
    let mut input = cssparser::Parser::new(text);
    let list =
        SelectorList::parse(&Parser { is_pseudo_class }, &mut input, ParseRelative::No).ok()?;
    list.slice().iter().all(|selector| selector.len() <= MAX_PARTS).then_some(list)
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
