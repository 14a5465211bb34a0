//! The choice of instruction set.

/// As [`fearless_simd::dispatch`]. WebAssembly has its level from the build, so a module gets the code of no other.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {{
        let level = if cfg!(target_family = "wasm") { fearless_simd::Level::new() } else { $level };
        fearless_simd::dispatch!(level, $simd => $work)
    }};
}
pub(super) use dispatch;
