//! The `sward` program.

fn main() {}
