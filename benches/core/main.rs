//! The core beside its peers, in one run: `cargo bench --bench core [-- SECTION…]`.
//!
//! Everybody gets the same allocator, the fast one that the binary uses, so that a peer that must
//! box its closures pays no more for that than it has to.

mod channels;
mod contest;
mod latency;
mod relay;
mod timers;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SECTIONS: &[(&str, fn())] = &[
    ("closures", channels::closures),
    ("messages", channels::messages),
    ("relay", relay::throughput),
    ("round-trip", relay::round_trip),
    ("timers", timers::set_cancel_and_fire),
    ("wake", latency::lone_message),
    ("quit", latency::quit),
];

fn main() {
    relay::serve_if_child();
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            section();
        }
    }
}
