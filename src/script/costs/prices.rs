//! What each kind of native work costs: about half of what it takes Node 26.
//!
//! A search tries such work at half its price and at four times its price.

pub(in crate::script) type Nanos = f64;

/// Each says what it counts.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// Bytes that are searched, compared or overwritten where they are.
    Scan,
    /// Bytes or characters that are copied to new memory, with at most a simple change such as UTF-8 or base64.
    Copy,
    /// Characters that are looked at one by one: by a regular expression, or in a search for several.
    Match,
    /// Characters of a URL that are parsed or escaped.
    Escape,
    /// Elements of an array that are copied to a new one.
    Element,
    /// Elements that are compared, overwritten or converted.
    Visit,
    /// Small strings or arrays that are made or joined.
    Piece,
    /// Entries that are added to a `Map` or a `Set`.
    Entry,
    /// Properties of a large object that are listed or added.
    Property,
    /// Bytes of the engine's tables for such properties.
    PropertyTable,
    /// Comparisons in a sort of strings.
    SortText,
    /// Comparisons in a sort of a typed array.
    SortNumber,
    /// Bytes of a BigInt result.
    Arithmetic,
    /// Decimal digits of a BigInt that are read or written.
    Digit,
    /// Values in JSON that are read.
    ParseValue,
    /// Values that are written as JSON, or that are written or read in a structured clone.
    SerializeValue,
    /// Bytes of JavaScript that are compiled.
    Compile,
    /// Bytes that are hashed.
    Hash,
    /// Bytes that a call reads from a file or writes to one.
    Transfer,
    /// Names that are read from a folder.
    FolderEntry,
    /// Bytes that are written to stdout or stderr.
    Print,
    /// Bytes of HTML or CSS that are parsed.
    ParseMarkup,
    /// Bytes of HTML that are written.
    SerializeMarkup,
    /// Nodes that are walked past or tested against a selector.
    Node,
}

impl Work {
    #[inline]
    pub(super) fn times(self, count: usize) -> Nanos {
        let each = match self {
            Self::Scan => 0.008,
            Self::Copy => 0.12,
            Self::Match => 0.15,
            Self::Arithmetic => 0.1,
            Self::Visit => 0.3,
            Self::Transfer => 0.2,
            Self::Hash => 0.45,
            Self::Escape | Self::Print => 0.7,
            Self::Element => 1.0,
            Self::PropertyTable => 4.0,
            Self::SerializeMarkup => 2.0,
            Self::SortNumber => 3.0,
            Self::Compile => 7.0,
            Self::Node => 8.0,
            Self::SerializeValue => 10.0,
            Self::ParseMarkup => 10.0,
            Self::Piece => 12.0,
            Self::SortText => 18.0,
            Self::ParseValue => 20.0,
            Self::Digit => 22.0,
            Self::Entry => 25.0,
            Self::Property => 100.0,
            Self::FolderEntry => 250.0,
        };
        each * count as f64
    }
}
