//! <https://w3c.github.io/webappsec-subresource-integrity/>

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use sha2::{Digest, Sha256, Sha384, Sha512};

type Hash = fn(&[u8]) -> Vec<u8>;

/// The strongest comes first.
const ALGORITHMS: [(&str, Hash); 3] =
    [("sha512-", hash::<Sha512>), ("sha384-", hash::<Sha384>), ("sha256-", hash::<Sha256>)];

fn hash<D: Digest>(bytes: &[u8]) -> Vec<u8> {
    D::digest(bytes).to_vec()
}

/// Whether `bytes` have one of the hashes that `metadata` gives for its strongest algorithm, or it knows of none.
pub(super) fn matches(bytes: &[u8], metadata: &str) -> bool {
    let given =
        |prefix| metadata.split_ascii_whitespace().filter_map(move |it| it.strip_prefix(prefix));
    let strongest = ALGORITHMS.into_iter().find(|(prefix, _)| given(*prefix).next().is_some());
    strongest.is_none_or(|(prefix, hash)| {
        let actual = STANDARD_NO_PAD.encode(hash(bytes));
        // Padding and options are dropped, and either alphabet is taken.
        let digits = given(prefix).filter_map(|text| text.split(['=', '?']).next());
        digits.map(|text| text.replace('-', "+").replace('_', "/")).any(|text| text == actual)
    })
}
