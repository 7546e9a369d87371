//! The buffers that a script has given to a call that is still under way.
//!
//! Node keeps such a buffer, and reads or fills it only when the call acts. So a script that reuses one too soon
//! corrupts its data, and it does so here too. Only the loop's own thread ever touches the script's memory.

use std::io;
use std::ops::Range;

use rquickjs::{Ctx, FromJs, Result, TypedArray, Value};

use crate::script::{self, Held, Text};

/// The parts of a write go to the system together, up to this size.
const BATCH: usize = 8 << 20;

/// One or more `Uint8Array`s or strings, taken as one run of bytes.
pub(super) struct Buffers {
    /// Each with its place in that run.
    parts: Vec<(Range<usize>, Part)>,
}

enum Part {
    Text(Vec<u8>),
    View(Held),
}

/// Node would go on with memory that is no longer the buffer's.
fn gone() -> io::Error {
    io::Error::other("the buffer was transferred or shrunk while the call was using it")
}

fn array<'js>(ctx: &Ctx<'js>, view: &Held) -> Option<TypedArray<'js, u8>> {
    TypedArray::from_value(view.value(ctx)).ok()
}

impl Part {
    fn append(&self, ctx: &Ctx<'_>, range: Range<usize>, copy: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::Text(bytes) => copy.extend_from_slice(&bytes[range]),
            Self::View(view) => {
                script::revealed(ctx, || script::append_bytes(&array(ctx, view)?, range, copy))
                    .ok_or_else(gone)?
            }
        }
        Ok(())
    }

    fn address(&self, ctx: &Ctx<'_>) -> usize {
        match self {
            Self::Text(bytes) => bytes.as_ptr().addr(),
            Self::View(view) => script::unwatched(ctx, || {
                let address =
                    |array| script::with_live_bytes([&array], |[bytes]| bytes.as_ptr().addr());
                array(ctx, view).map_or(0, address)
            }),
        }
    }
}

impl<'js> FromJs<'js> for Buffers {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        let values = if value.is_array() { value.get()? } else { vec![value] };
        let mut end = 0;
        let take = |value: Value<'js>| {
            let (length, part) = if value.is_string() {
                let Text(text) = value.get()?;
                (text.len(), Part::Text(text.into_bytes()))
            } else {
                let array = TypedArray::from_value(value.clone())?;
                let length = script::unwatched(ctx, || {
                    script::with_live_bytes([&array], |[bytes]| bytes.len())
                });
                (length, Part::View(Held::new(ctx, value)))
            };
            end += length;
            Ok((end - length..end, part))
        };
        Ok(Self { parts: values.into_iter().map(take).collect::<Result<_>>()? })
    }
}

impl Buffers {
    pub fn len(&self) -> usize {
        self.parts.last().map_or(0, |(place, _)| place.end)
    }

    /// Whether the script can still change them.
    pub fn are_mutable(&self) -> bool {
        self.parts.iter().any(|(_, part)| matches!(part, Part::View(_)))
    }

    /// The parts that the script can change.
    pub fn views(&self) -> Vec<Held> {
        let view = |(_, part): &(_, Part)| {
            if let Part::View(view) = part { Some(view.clone()) } else { None }
        };
        self.parts.iter().filter_map(view).collect()
    }

    /// Where in memory those are.
    pub fn addresses(&self, ctx: &Ctx<'_>) -> Vec<Range<usize>> {
        let views = self.parts.iter().filter(|(_, part)| matches!(part, Part::View(_)));
        views.map(|(place, part)| part.address(ctx)..part.address(ctx) + place.len()).collect()
    }

    /// What a range of them holds now.
    pub fn copy(&self, ctx: &Ctx<'_>, wanted: Range<usize>) -> io::Result<Vec<u8>> {
        let first = self.parts.partition_point(|(place, _)| place.end <= wanted.start);
        let mut copy = Vec::with_capacity(wanted.len());
        for (place, part) in self.parts[first..].iter().take_while(|(at, _)| at.start < wanted.end)
        {
            let (start, end) = (wanted.start.max(place.start), wanted.end.min(place.end));
            part.append(ctx, start - place.start..end - place.start, &mut copy)?;
        }
        Ok(copy)
    }

    /// What they all hold now. Memory that several parts share is copied once.
    pub fn snapshot(&self, ctx: &Ctx<'_>) -> io::Result<Snapshot> {
        let mut by_address: Vec<_> =
            self.parts.iter().map(|(_, part)| part.address(ctx)).zip(0..).collect();
        by_address.sort_unstable();
        let (mut bytes, mut pieces) = (Vec::new(), vec![0..0; self.parts.len()]);
        let mut copied_to = 0_usize;
        for (address, index) in by_address {
            let (place, part) = &self.parts[index];
            let overlap = copied_to.saturating_sub(address);
            let start = bytes.len() - overlap;
            part.append(ctx, overlap.min(place.len())..place.len(), &mut bytes)?;
            pieces[index] = start..start + place.len();
            copied_to = copied_to.max(address + place.len());
        }
        Ok(Snapshot { bytes, pieces })
    }

    /// Puts what has been read at their start.
    pub fn fill(&self, ctx: &Ctx<'_>, bytes: &[u8]) -> io::Result<()> {
        for (place, part) in self.parts.iter().take_while(|(place, _)| place.start < bytes.len()) {
            let Part::View(view) = part else { continue };
            let share = &bytes[place.start..place.end.min(bytes.len())];
            array(ctx, view)
                .and_then(|array| script::store_bytes(&array, share))
                .ok_or_else(gone)?;
        }
        Ok(())
    }
}

/// A copy of [`Buffers`] that can go to another thread.
#[derive(Default)]
pub(super) struct Snapshot {
    bytes: Vec<u8>,
    /// Where in `bytes` each part is.
    pieces: Vec<Range<usize>>,
}

impl Snapshot {
    pub fn len(&self) -> usize {
        self.pieces.iter().map(Range::len).sum()
    }

    /// A part of the run of bytes.
    pub fn part(&self, wanted: Range<usize>) -> Vec<u8> {
        let (mut part, mut passed) = (Vec::with_capacity(wanted.len()), 0);
        for piece in &self.pieces {
            let [start, end] =
                [wanted.start, wanted.end].map(|at| at.saturating_sub(passed).min(piece.len()));
            part.extend_from_slice(&self.bytes[piece.clone()][start..end]);
            passed += piece.len();
        }
        part
    }

    /// Calls `write` at least once, with each batch of bytes and the count of those before it.
    pub fn write_with(&self, write: impl Fn(&[u8], u64) -> io::Result<()>) -> io::Result<()> {
        if let [whole] = &self.pieces[..] {
            return write(&self.bytes[whole.clone()], 0);
        }
        let (mut batch, mut written) = (Vec::new(), 0);
        for piece in &self.pieces {
            if !batch.is_empty() && batch.len() + piece.len() > BATCH {
                write(&batch, written)?;
                written += batch.len() as u64;
                batch.clear();
            }
            batch.extend_from_slice(&self.bytes[piece.clone()]);
        }
        write(&batch, written)
    }
}
