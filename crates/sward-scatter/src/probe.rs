//! Ground that is read only where candidates stand.

/// Reads a terrain at single places, for a [`Ground::probed`](crate::Ground::probed).
///
/// A sparse variety has far fewer candidates than its ground has samples, so it is cheaper to work its mask out at
/// those than to draw all of it. Each answer is the four samples around a place, in the order (0, 0), (1, 0), (0, 1) and
/// (1, 1). The two slices of a call are equally long.
#[doc(hidden)]
pub trait Probe: std::fmt::Debug + Sync + std::panic::RefUnwindSafe {
    /// The mask around each place, which is the mask's sample at (0, 0), counted from the frame's first. All four must
    /// be 0 in a hole, and where there is no ground.
    fn masks(&self, places: &[[i32; 2]], corners: &mut [[u8; 4]]);

    /// The heights around each quad.
    fn heights(&self, quads: &[[i32; 2]], corners: &mut [[u16; 4]]);
}
