//! The chores behind `cargo xtask`.

fn main() {}
