//! Experiments on programs and on the renderer itself.

pub mod compare;
