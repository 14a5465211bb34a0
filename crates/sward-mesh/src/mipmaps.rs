//! Mipmaps that keep a cut-out's coverage. Plain averaging lowers alpha, and far trees would go bare.

use std::borrow::Cow;

use glam::Vec4;

use crate::Texture;

/// Fewer pixels a side cannot hold a cut-out's gaps, and far crowns would swell.
const SMALLEST_CUT_OUT: u32 = 8;

struct Level<'a> {
    size: [u32; 2],
    pixels: Cow<'a, [u8]>,
}

impl Texture {
    /// The texture and its halvings down to 1 × 1, less those with a side over `max_side`. Sides are rounded down.
    ///
    /// With a material's `alpha_cutoff`, each level keeps the share of its pixels that is not cut out.
    pub fn mipmaps(&self, alpha_cutoff: Option<f32>, max_side: u32) -> Vec<Self> {
        let mut levels = vec![Level { size: [self.width(), self.height()], pixels: self.pixels().into() }];
        while let Some(last) = levels.last().filter(|level| level.size != [1, 1]) {
            levels.push(halve(last, alpha_cutoff.is_some()));
        }
        if let Some(cutoff) = alpha_cutoff {
            let threshold = (cutoff * 255.0).ceil().clamp(1.0, 255.0) as u8;
            let covered = alphas(&levels[0]).filter(|&alpha| alpha >= threshold).count();
            let coverage = covered as f64 / (levels[0].pixels.len() / 4) as f64;
            levels[1..].iter_mut().for_each(|level| keep_coverage(level, threshold, coverage));
        }
        levels.retain(|level| level.size[0].max(level.size[1]) <= max_side);
        let texture =
            |Level { size: [width, height], pixels }: Level| Self::new(width, height, pixels.into());
        levels.into_iter().map(|level| texture(level).expect("a level's pixels fill it")).collect()
    }

    /// As [`mipmaps`](Self::mipmaps), for a renderer that can stop early: a cut-out's levels end at 8 pixels a side.
    pub fn mipmaps_to_draw(&self, alpha_cutoff: Option<f32>, max_side: u32) -> Vec<Self> {
        let mut levels = self.mipmaps(alpha_cutoff, max_side);
        if alpha_cutoff.is_some() {
            let large = levels.partition_point(|level| level.width().max(level.height()) >= SMALLEST_CUT_OUT);
            levels.truncate(large.max(1));
        }
        levels
    }
}

fn alphas(level: &Level) -> impl Iterator<Item = u8> {
    level.pixels.iter().copied().skip(3).step_by(4)
}

/// Averages in linear light, taking sRGB as a square. In a cut-out, unseen pixels add almost no colour.
fn halve(level: &Level, cut_out: bool) -> Level<'static> {
    let [width, height] = level.size.map(|side| side as usize);
    let size = level.size.map(|side| (side / 2).max(1));
    let span =
        |index: usize, from: usize, to: u32| index * from / to as usize..(index + 1) * from / to as usize;
    let mut pixels = Vec::with_capacity(size[0] as usize * size[1] as usize * 4);
    for y in 0..size[1] as usize {
        for x in 0..size[0] as usize {
            let mut color = Vec4::ZERO;
            let mut alpha = 0.0;
            let mut count = 0.0;
            for row in span(y, height, size[1]) {
                for column in span(x, width, size[0]) {
                    let pixel = &level.pixels[(row * width + column) * 4..][..4];
                    let [r, g, b, a] = [0, 1, 2, 3].map(|channel| f32::from(pixel[channel]));
                    color += Vec4::new(r * r, g * g, b * b, 1.0) * if cut_out { a + 0.01 } else { 1.0 };
                    alpha += a;
                    count += 1.0;
                }
            }
            let [r, g, b, _] = (color / color.w).to_array().map(f32::sqrt);
            pixels.extend([r, g, b, alpha / count].map(|value| value.round() as u8));
        }
    }
    Level { size, pixels: pixels.into() }
}

/// Scales alpha so that the share `coverage` of the pixels reaches `threshold`.
fn keep_coverage(level: &mut Level, threshold: u8, coverage: f64) {
    let mut sorted: Vec<u8> = alphas(level).collect();
    let Some(last) = ((coverage * sorted.len() as f64).ceil() as usize).checked_sub(1) else { return };
    let faintest = *sorted.select_nth_unstable_by(last, |a, b| b.cmp(a)).1;
    // Alpha is never lowered, which would eat into the solid inside of a leaf.
    if (1..threshold).contains(&faintest) {
        for alpha in level.pixels.to_mut().iter_mut().skip(3).step_by(4) {
            *alpha = (u32::from(*alpha) * u32::from(threshold)).div_ceil(faintest.into()).min(255) as u8;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thin_green_stripes_on_unseen_black_stay_green_and_visible() {
        let pixel = |index: u32| if index.is_multiple_of(4) { [0, 200, 0, 255] } else { [0; 4] };
        let texture = Texture::new(16, 16, (0..256).flat_map(pixel).collect()).unwrap();
        for level in texture.mipmaps(Some(0.5), 16) {
            let seen: Vec<_> = level.pixels().chunks(4).filter(|pixel| pixel[3] >= 128).collect();
            assert!(seen.len() * 4 >= level.pixels().len() / 4, "{level:?}");
            assert!(seen.iter().all(|pixel| pixel[1] >= 198), "{level:?}");
        }
    }

    #[test]
    fn odd_sizes_halve_as_the_gpu_expects_and_oversized_levels_are_dropped() {
        let texture = Texture::new(21, 5, vec![90; 21 * 5 * 4]).unwrap();
        let levels = texture.mipmaps(None, 16);
        assert_eq!(
            levels.iter().map(|level| [level.width(), level.height()]).collect::<Vec<_>>(),
            [[10, 2], [5, 1], [2, 1], [1, 1]]
        );
        assert!(levels.iter().flat_map(|level| level.pixels()).all(|&byte| byte == 90));
    }
}
