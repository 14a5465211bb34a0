//! How each variety is drawn, so that a million tufts and a dozen trees can be read on one map.

use std::f32::consts::PI;

use glam::Vec3;
use sward_runtime::Variety;

use super::Frame;
use super::canvas::rgb;
use crate::export::Source;

const TREES: &[u32] = &[0x2f6b3c, 0x1f6a68, 0x8f4a26, 0x5d7a22, 0x34507c, 0x6b3550];
const SHRUBS: &[u32] = &[0xa85f2e, 0x4f9183, 0x7d5a96, 0x8a8a2e, 0xb5485a];
const GRASSES: &[u32] = &[0x86b84e, 0xd8c25a, 0x4fa583, 0xa9cf9a, 0xb9884f, 0x7fa9c4];
const FLOWERS: &[u32] = &[0xffe45c, 0xf06ba8, 0xffffff, 0x7f86f5, 0xf5803c, 0x62d5e8];

/// Plants to a pixel above which single ones cannot be told apart.
const CARPET_DENSITY: f32 = 0.35;

pub struct Style {
    pub color: Vec3,
    pub mark: Mark,
}

#[derive(Clone, Copy)]
pub enum Mark {
    /// A tint. Each plant adds `depth` to its pixel, and a depth of 1 hides 63% of the ground.
    Carpet { depth: f32 },
    /// A disc for each plant: `radius` pixels at scale 1, and never under `least_radius`. A plant that is
    /// `height` metres tall at scale 1 lies over shorter ones.
    Disc { radius: f32, least_radius: f32, height: f32 },
}

pub fn choose(source: &Source, frame: Frame) -> Vec<Style> {
    let flora = source.scene.world.flora();
    let grown = source.varieties.len() - flora.foliage.len();
    let per_pixel = |(index, variety): (usize, &&Variety)| {
        if index < grown {
            let share = f64::from(variety.placement.amount);
            (variety.placement.points_per_square_metre() * share * frame.metres_per_pixel.powi(2)) as f32
        } else {
            source.scene.world.foliage().len(&variety.name) as f32 / (frame.width * frame.height) as f32
        }
    };
    let densities: Vec<f32> = source.varieties.iter().enumerate().map(per_pixel).collect();
    let densest = densities.iter().copied().fold(0.0, f32::max);

    let mut palettes = [TREES, SHRUBS, GRASSES, FLOWERS].map(|palette| palette.iter().copied().map(rgb));
    let style = |(index, (variety, &density)): (usize, (&&Variety, &f32))| {
        let [min, max] = variety.bounds.map(Vec3::from);
        let (metres_wide, height) = (((max.x - min.x) + (max.z - min.z)) / 2.0, max.y);
        let palette = match metres_wide {
            _ if height > 2.5 => 0,
            1.0.. => 1,
            _ if density >= densest * 0.25 && variety.placement.points_per_square_metre() >= 1.0 => 2,
            _ => 3,
        };
        let color = palettes[palette].next().unwrap_or_else(|| spare_color(index));
        let mark = if density >= CARPET_DENSITY {
            // The root keeps a thinner variety visible in a thicker one.
            Mark::Carpet { depth: 2.6 * (density / densest).sqrt() / density }
        } else {
            // Plants too small to see are enlarged until a full stand covers a tenth of its ground.
            let least_radius = (0.1 / (PI * density)).sqrt().clamp(0.5, 3.0);
            // A crown fills less than its box.
            Mark::Disc { radius: 0.4 * metres_wide / frame.metres_per_pixel as f32, least_radius, height }
        };
        Style { color, mark }
    };
    source.varieties.iter().zip(&densities).enumerate().map(style).collect()
}

/// Steps round the hues by the golden angle, which keeps any run of them far apart.
fn spare_color(index: usize) -> Vec3 {
    let hue = index as f32 * 2.399_963;
    let lightness = 0.42 + 0.1 * (index % 3) as f32;
    Vec3::from([0.0, 2.0 * PI / 3.0, 4.0 * PI / 3.0].map(|phase| lightness + 0.3 * (hue - phase).cos()))
}
