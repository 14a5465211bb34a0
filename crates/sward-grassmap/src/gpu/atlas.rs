use std::ops::Range;

use crate::GrassMap;

/// Bytes of a pixel, and so the values that one pass writes for each sample.
pub(super) const CHANNELS: usize = 4;
/// The first pass gives this many of its bytes to the height.
pub(super) const HEIGHT_CHANNELS: usize = 2;

/// Where one component's passes lie in its atlas.
///
/// Each pass writes four bytes for each layer sample. The first holds the height, low byte first, and
/// two masks; each later one holds four more masks. Passes lie side by side and wrap into rows at the
/// device's limit. An atlas that is taller than the limit is drawn in several textures, a few rows each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AtlasLayout {
    pass_size: [u32; 2],
    passes: u32,
    columns: u32,
}

impl AtlasLayout {
    /// For `masks` masks of `samples` layer samples, in textures at most `max_width` pixels wide.
    pub fn new(samples: [u32; 2], masks: u32, max_width: u32) -> Self {
        let passes = masks.saturating_add(HEIGHT_CHANNELS as u32).div_ceil(CHANNELS as u32);
        let pass_size = samples.map(|samples| samples.max(1));
        Self { pass_size, passes, columns: (max_width / pass_size[0]).clamp(1, passes) }
    }

    /// How many passes there are.
    pub fn passes(&self) -> u32 {
        self.passes
    }

    /// The width and height of one pass, in pixels.
    pub fn pass_size(&self) -> [u32; 2] {
        self.pass_size
    }

    /// The width and height of the atlas, in pixels.
    pub fn size(&self) -> [u32; 2] {
        let [width, height] = self.pass_size;
        [self.columns * width, self.passes.div_ceil(self.columns).saturating_mul(height)]
    }

    /// A pass's top left pixel.
    pub fn pass_origin(&self, pass: u32) -> [u32; 2] {
        let [width, height] = self.pass_size;
        [pass % self.columns * width, (pass / self.columns).saturating_mul(height)]
    }

    /// Cuts the atlas into textures of whole rows of passes.
    pub(super) fn pages(&self, max_height: u32, max_bytes: u64) -> impl Iterator<Item = Page> {
        let [width, _] = self.size();
        let [_, pass_height] = self.pass_size;
        let row_bytes = (width * CHANNELS as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let height = u64::from(max_height).min(max_bytes / u64::from(row_bytes)) as u32;
        let step = (height / pass_height).max(1) * self.columns;
        (0..self.passes).step_by(step as usize).map(move |first| {
            let passes = first..(first + step).min(self.passes);
            let height = (passes.end - first).div_ceil(self.columns) * pass_height;
            Page { layout: *self, passes, size: [width, height], row_bytes }
        })
    }
}

/// One texture of an atlas; nearly always all of it.
#[derive(Clone, Debug)]
pub(super) struct Page {
    pub layout: AtlasLayout,
    pub passes: Range<u32>,
    pub size: [u32; 2],
    /// Padded as a copy into a buffer requires.
    pub row_bytes: u32,
}

impl Page {
    pub fn bytes(&self) -> u64 {
        u64::from(self.row_bytes) * u64::from(self.size[1])
    }

    pub fn origin(&self, pass: u32) -> [u32; 2] {
        self.layout.pass_origin(pass - self.passes.start)
    }

    /// Sorts the pixels that were read back into the map's heights and masks.
    pub fn unpack(&self, pixels: &[u8], map: &mut GrassMap) {
        let [width, height] = self.layout.pass_size.map(|pixels| pixels as usize);
        let detail = map.detail() as usize;
        let [columns, _] = map.rect().samples(1);
        for pass in self.passes.clone() {
            let [x, y] = self.origin(pass).map(|pixels| pixels as usize);
            let rows = pixels.chunks(self.row_bytes as usize).skip(y).take(height);
            let rows = rows.map(|row| row[x * CHANNELS..][..width * CHANNELS].as_chunks::<CHANNELS>().0);
            if pass == 0 {
                for (heights, row) in map.heights_mut().chunks_mut(columns).zip(rows.clone().step_by(detail))
                {
                    for (height, pixel) in heights.iter_mut().zip(row.iter().step_by(detail)) {
                        *height = u16::from_le_bytes([pixel[0], pixel[1]]);
                    }
                }
            }
            for channel in 0..CHANNELS {
                let Some(mask) = mask_at(pass, channel, map.mask_count()) else { continue };
                for (weights, row) in map.mask_mut(mask).chunks_mut(width).zip(rows.clone()) {
                    for (weight, &pixel) in weights.iter_mut().zip(row) {
                        *weight = (u32::from_le_bytes(pixel) >> (8 * channel)) as u8;
                    }
                }
            }
        }
    }
}

/// The mask that a pass writes to one byte of its pixels, if any.
pub(super) fn mask_at(pass: u32, channel: usize, masks: usize) -> Option<usize> {
    (pass as usize * CHANNELS + channel).checked_sub(HEIGHT_CHANNELS).filter(|&mask| mask < masks)
}

/// One component's atlas as it was read back, for a picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atlas {
    pub(super) layout: AtlasLayout,
    pub(super) pixels: Vec<u8>,
}

impl Atlas {
    /// Its size, and where its passes lie.
    pub fn layout(&self) -> AtlasLayout {
        self.layout
    }

    /// Blue, green, red and alpha for each pixel, row by row, unpadded. Alpha is a mask, not opacity.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }
}
