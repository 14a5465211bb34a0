use std::fmt;

use sward_terrain::Rect;

use crate::cpu::Scratch;

/// The heights, masks and holes of a rectangle. Slices are row-major, unpadded. Drawing into one again
/// reuses its memory.
#[derive(Clone, Default)]
pub struct GrassMap {
    rect: Rect,
    detail: u32,
    masks: usize,
    height_samples: usize,
    mask_samples: usize,
    /// All heights, then the bytes of each mask in turn.
    buffer: Vec<u16>,
    pub(crate) holes: Vec<u8>,
    pub(crate) scratch: Scratch,
}

impl GrassMap {
    /// The quads that it covers.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// How many times as fine the masks are as the heights.
    pub fn detail(&self) -> u32 {
        self.detail.max(1)
    }

    /// One stored height for each sample; 0 off the terrain.
    pub fn heights(&self) -> &[u16] {
        &self.buffer[..self.height_samples]
    }

    /// How many masks it holds.
    pub fn mask_count(&self) -> usize {
        self.masks
    }

    /// One mask, `quads × detail + 1` samples along each side. 0 grows nothing and 255 everything. Empty
    /// if there is no such mask.
    pub fn mask(&self, index: usize) -> &[u8] {
        if index >= self.masks {
            return &[];
        }
        let masks: &[u8] = bytemuck::cast_slice(&self.buffer[self.height_samples..]);
        &masks[index * self.mask_samples..][..self.mask_samples]
    }

    /// One bit for each quad, at index `z × quads along x + x`, lowest bit first. A quad with no tile is a
    /// hole. Empty if there are no holes.
    pub fn holes(&self) -> &[u8] {
        &self.holes
    }

    /// All heights in the machine's byte order, then each mask in turn.
    pub fn as_bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.buffer)[..2 * self.height_samples + self.masks * self.mask_samples]
    }

    /// Makes room, without clearing. The caller then writes every sample.
    pub(crate) fn reshape(&mut self, rect: Rect, detail: u32, masks: usize) {
        self.rect = rect;
        self.detail = detail;
        self.masks = masks;
        self.height_samples = rect.samples(1).iter().product();
        self.mask_samples = rect.samples(detail).iter().product();
        self.buffer.resize(self.height_samples + (masks * self.mask_samples).div_ceil(2), 0);
    }

    pub(crate) fn heights_mut(&mut self) -> &mut [u16] {
        &mut self.buffer[..self.height_samples]
    }

    pub(crate) fn mask_mut(&mut self, index: usize) -> &mut [u8] {
        let masks: &mut [u8] = bytemuck::cast_slice_mut(&mut self.buffer[self.height_samples..]);
        &mut masks[index * self.mask_samples..][..self.mask_samples]
    }
}

impl PartialEq for GrassMap {
    fn eq(&self, other: &Self) -> bool {
        (self.rect, self.detail, self.as_bytes(), self.holes())
            == (other.rect, other.detail, other.as_bytes(), other.holes())
    }
}

impl fmt::Debug for GrassMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GrassMap")
            .field("rect", &self.rect)
            .field("detail", &self.detail())
            .field("masks", &self.masks)
            .finish_non_exhaustive()
    }
}
