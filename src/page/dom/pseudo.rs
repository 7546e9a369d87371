//! Pseudo-classes and pseudo-elements, as the selector parser needs to know them.
//!
//! No pseudo-element ever matches, so all that matters about one is whether Chromium accepts it, and what may follow it.

use std::fmt;

use cssparser::{ParseError, Parser, ToCss, Token};
use selectors::parser::{self, NonTSPseudoClass, SelectorParseErrorKind};

pub(super) type Parsed<T> = Result<T, ParseError<SelectorParseErrorKind>>;

pub(super) fn unknown() -> ParseError<SelectorParseErrorKind> {
    ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement)
}

pub(super) fn word(input: &mut Parser<'_>) -> Parsed<String> {
    Ok(input.expect_ident()?.to_string())
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(name))
}

/// One that JavaScript tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PseudoClass {
    /// Such as `checked` or `lang()`.
    pub(super) key: String,
    pub(super) word: Option<String>,
}

impl ToCss for PseudoClass {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        write!(output, ":{}", self.key)
    }
}

impl NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        is_among(&self.key, "active hover")
    }

    /// The parser would allow the same ones after every pseudo-element, so [`PseudoElement::can_be`] decides.
    fn is_user_action_state(&self) -> bool {
        true
    }
}

/// A pseudo-element, by what may follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PseudoElement {
    /// Nothing.
    Plain,
    /// `::marker`.
    BeforeOrAfter,
    /// Nothing, but it may follow `::before` or `::after` itself.
    Marker,
    /// These states.
    Stateful(&'static str),
    /// Nearly all that may follow an element.
    ElementBacked,
    /// `:only-child`.
    ViewTransition,
}

const USER_ACTIONS: &str = "active focus focus-visible focus-within hover";
const SCROLL_BUTTON: &str = "active disabled enabled focus focus-visible focus-within hover";
const SCROLL_MARKER: &str =
    "active focus focus-visible focus-within hover target-after target-before target-current";
const SCROLLBAR: &str =
    "active corner-present decrement disabled double-button enabled end horizontal hover increment
    no-button single-button start vertical window-inactive";

impl PseudoElement {
    pub(super) fn can_be(self, state: &PseudoClass) -> bool {
        match self {
            Self::Stateful(states) => is_among(&state.key, states),
            other => other == Self::ElementBacked,
        }
    }

    pub(super) fn plain(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "backdrop" | "checkmark" | "first-letter" | "first-line" | "grammar-error"
            | "interest-button" | "picker-icon" | "placeholder" | "spelling-error"
            | "target-text" | "view-transition" => Self::Plain,
            "after" | "before" => Self::BeforeOrAfter,
            "marker" => Self::Marker,
            "cue" | "file-selector-button" => Self::Stateful(USER_ACTIONS),
            "scroll-marker" => Self::Stateful(SCROLL_MARKER),
            "scroll-marker-group" => Self::Stateful("focus-within hover"),
            "search-text" => Self::Stateful("current"),
            "selection" => Self::Stateful("window-inactive"),
            "column" | "details-content" | "permission-icon" | "select-listbox" => {
                Self::ElementBacked
            }
            vendor if vendor.starts_with("-webkit-scrollbar") || vendor == "-webkit-resizer" => {
                Self::Stateful(SCROLLBAR)
            }
            vendor if vendor.starts_with("-webkit-") => Self::Stateful(USER_ACTIONS),
            _ => return None,
        })
    }

    pub(super) fn functional(name: &str, input: &mut Parser<'_>) -> Parsed<Self> {
        const DIRECTIONS: &str = "up down left right block-start block-end inline-start inline-end";
        let is_star = input.try_parse(|input| input.expect_delim('*')).is_ok();
        let name = name.to_ascii_lowercase();
        match name.strip_prefix("view-transition-") {
            Some("group" | "group-children" | "image-pair" | "new" | "old") => {
                let mut is_named = is_star || input.try_parse(word).is_ok();
                while let Ok(token) = input.next() {
                    if !matches!(token, Token::Delim('.')) {
                        return Err(unknown());
                    }
                    word(input)?;
                    is_named = true;
                }
                is_named.then_some(Self::ViewTransition).ok_or_else(unknown)
            }
            _ if name == "scroll-button" && (is_star || is_among(&word(input)?, DIRECTIONS)) => {
                Ok(Self::Stateful(SCROLL_BUTTON))
            }
            _ if name == "picker" && !is_star && is_among(&word(input)?, "select") => {
                Ok(Self::ElementBacked)
            }
            _ if name == "highlight" && !is_star => word(input).map(|_| Self::Plain),
            _ => Err(unknown()),
        }
    }
}

impl ToCss for PseudoElement {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        write!(output, "::{self:?}")
    }
}

impl parser::PseudoElement for PseudoElement {
    fn accepts_state_pseudo_classes(&self) -> bool {
        matches!(self, Self::Stateful(_) | Self::ElementBacked | Self::ViewTransition)
    }

    fn valid_after_slotted(&self) -> bool {
        true
    }

    fn valid_after_before_or_after(&self) -> bool {
        *self == Self::Marker
    }

    fn parses_as_element_backed(&self) -> bool {
        *self == Self::ElementBacked
    }

    fn is_before_or_after(&self) -> bool {
        *self == Self::BeforeOrAfter
    }

    fn is_in_pseudo_element_tree(&self) -> bool {
        *self == Self::ViewTransition
    }
}
