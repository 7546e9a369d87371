//! Compiles the embedded JavaScript.

fn main() {}
