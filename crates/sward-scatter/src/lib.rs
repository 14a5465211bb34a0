//! Deterministic SIMD scattering of plants over borrowed heights and masks.
