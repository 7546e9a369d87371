//! What a child writes to its parent: records, each behind its length.

use serde::{Deserialize, Serialize};

use crate::trace::Event;

const HEADER: usize = size_of::<u64>();

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Record {
    /// The reading of the machine's monotonic clock from which the child counts its times.
    Epoch(u64),
    Event(Event),
}

pub(super) fn encode(record: &Record) -> postcard::Result<Vec<u8>> {
    let mut bytes = postcard::to_extend(record, vec![0; HEADER])?;
    let length = (bytes.len() - HEADER) as u64;
    bytes[..HEADER].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}

/// Removes and returns the whole records at the start of `bytes`.
pub(super) fn take_records(bytes: &mut Vec<u8>) -> postcard::Result<Vec<Record>> {
    let (mut records, mut rest) = (Vec::new(), bytes.as_slice());
    while let Some((header, body)) = rest.split_first_chunk::<HEADER>() {
        let length = u64::from_le_bytes(*header).try_into().unwrap_or(usize::MAX);
        let Some((record, after)) = body.split_at_checked(length) else { break };
        records.push(postcard::from_bytes(record)?);
        rest = after;
    }
    bytes.drain(..bytes.len() - rest.len());
    Ok(records)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_may_be_cut_anywhere() {
        let records = [Record::Epoch(1), Record::Epoch(u64::MAX)];
        let stream: Vec<_> = records.iter().flat_map(|it| encode(it).unwrap()).collect();
        for cut in 0..=stream.len() {
            let mut bytes = stream[..cut].to_vec();
            let mut taken = take_records(&mut bytes).unwrap();
            bytes.extend(&stream[cut..]);
            taken.extend(take_records(&mut bytes).unwrap());
            assert_eq!((&taken[..], bytes.len()), (&records[..], 0));
        }
    }
}
