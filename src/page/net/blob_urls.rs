//! The `blob:` URLs of a page and its workers.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::protocol::Response;

/// These bytes lie outside the scripts' heaps, so they have a limit of their own.
pub(super) const MAX_BYTES: usize = 1 << 30;

#[derive(Default)]
pub(crate) struct BlobUrls(Mutex<Table>);

#[derive(Default)]
struct Table {
    blobs: FxHashMap<String, Response>,
    created: u64,
    bytes: usize,
}

impl BlobUrls {
    /// A new URL for the content, unless that would pass [`MAX_BYTES`].
    pub(super) fn create(
        &self,
        origin: &str,
        content_type: String,
        body: Vec<u8>,
    ) -> Option<String> {
        let mut table = self.0.lock();
        table.created += 1;
        let url = format!("blob:{origin}/00000000-0000-4000-8000-{:012x}", table.created);
        let blob = Response {
            name: url.as_str().into(),
            status: 200,
            content_type,
            body,
            omitted: 0,
            file: None,
        };
        table.bytes = Some(table.bytes + weight(&blob)).filter(|bytes| *bytes <= MAX_BYTES)?;
        table.blobs.insert(url.clone(), blob);
        Some(url)
    }

    pub(super) fn get(&self, url: &str) -> Option<Response> {
        self.0.lock().blobs.get(url).cloned()
    }

    pub(super) fn revoke(&self, url: &str) {
        let mut table = self.0.lock();
        table.bytes -= table.blobs.remove(url).as_ref().map_or(0, weight);
    }
}

fn weight(blob: &Response) -> usize {
    size_of::<Response>() + 2 * blob.name.len() + blob.content_type.len() + blob.body.len()
}
