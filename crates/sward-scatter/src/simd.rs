//! The choice of instruction set.

use fearless_simd::Level;

/// An instruction set that this processor has. Every one gives the same bytes.
#[derive(Clone, Copy)]
pub struct Simd {
    level: Level,
    name: &'static str,
}

impl Simd {
    /// The fastest that this processor has.
    pub fn best() -> Self {
        Self::levels().last().unwrap_or_else(Self::scalar)
    }

    /// Plain code, which runs anywhere.
    pub fn scalar() -> Self {
        Self { level: Level::fallback(), name: "scalar" }
    }

    /// All that this processor has, from the scalar level to the fastest.
    pub fn available() -> Vec<Self> {
        Self::levels().collect()
    }

    /// `scalar`, `sse2`, `sse4.2`, `avx2`, `avx512`, `neon` or, in WebAssembly that is built with it, `simd128`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What to dispatch on. Where it is a constant, the other kernels are left out of the program.
    #[inline(always)]
    pub(crate) fn level(self) -> Level {
        if cfg!(all(feature = "simd128-only", target_feature = "simd128")) {
            Level::new()
        } else {
            self.level
        }
    }

    fn levels() -> impl Iterator<Item = Self> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = {
            let best = Level::new();
            [
                (best.as_sse2().map(Level::Sse2), "sse2"),
                (best.as_sse4_2().map(Level::Sse4_2), "sse4.2"),
                (best.as_avx2().map(Level::Avx2), "avx2"),
                (best.as_avx512().map(Level::Avx512), "avx512"),
            ]
        };
        #[cfg(target_arch = "aarch64")]
        let levels = [(Level::new().as_neon().map(Level::Neon), "neon")];
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        let levels = [(Level::new().as_wasm_simd128().map(Level::WasmSimd128), "simd128")];
        #[cfg(not(any(
            target_arch = "x86",
            target_arch = "x86_64",
            target_arch = "aarch64",
            all(target_arch = "wasm32", target_feature = "simd128")
        )))]
        let levels: [(Option<Level>, &str); 0] = [];
        let found = levels.into_iter().filter_map(|(level, name)| Some(Self { level: level?, name }));
        std::iter::once(Self::scalar()).chain(found)
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::best()
    }
}

impl PartialEq for Simd {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Simd {}

impl std::fmt::Debug for Simd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
