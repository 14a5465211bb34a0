//! Enlarges the main thread's stack on Windows, whose 1 or 2 MiB a deeply nested `user` value overflows.

/// An unoptimised build needs more than the 8 MiB that Linux gives. Only what is used takes memory.
const STACK_BYTES: usize = 32 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "windows" {
        let flag = if target("ENV") == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{STACK_BYTES}");
    }
}
