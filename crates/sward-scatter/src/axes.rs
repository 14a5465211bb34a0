//! Pairs of values, one for x and one for z.

/// The value for axis 0, which is x, and the one for axis 1, which is z.
///
/// `array::map` does the same, but stays a call in a build without link-time optimisation.
#[inline(always)]
pub(crate) fn both<T>(mut value: impl FnMut(usize) -> T) -> [T; 2] {
    [value(0), value(1)]
}
