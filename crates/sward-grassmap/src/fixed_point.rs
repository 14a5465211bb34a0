//! Products of 16-bit fractions.

/// The upper half of a product, which is one instruction for a whole vector.
#[inline(always)]
pub(crate) fn high_product(a: u16, b: u16) -> u16 {
    (u32::from(a).wrapping_mul(u32::from(b)) >> 16) as u16
}

/// `value` times `factor / 65535`, exact where the factor is 0 or 1.
#[inline(always)]
pub(crate) fn scaled(value: u16, factor: u16) -> u16 {
    high_product(value.wrapping_add(1), factor)
}
