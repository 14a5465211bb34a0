//! Finds a rectangle among the samples of a larger one.

use sward_terrain::Rect;

pub(crate) struct Window {
    /// The index of its first sample.
    pub start: usize,
    /// Samples from one row to the next.
    pub stride: usize,
}

impl Window {
    /// Where `part` lies among the samples of `whole`, which holds it.
    pub fn new(whole: Rect, part: Rect, detail: u32) -> Self {
        let [stride, _] = whole.samples(detail);
        let [x, z] = [0, 1].map(|axis| (part.min[axis] - whole.min[axis]) as usize * detail as usize);
        Self { start: z * stride + x, stride }
    }
}
