//! The plants of a map, gathered as they come into buffers of a fixed size.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use sward_runtime::Batch;

use super::Frame;
use super::relief::SUN;
use super::style::{Mark, Style};

/// Discs are drawn this many times as fine as the picture, which smooths their edges.
const FINE: usize = 2;

/// A disc under this radius in pixels is a flat dot, with no shading or shadow.
const SHADED_RADIUS: f32 = 1.2;

pub struct Plants {
    frame: Frame,
    /// For each pixel, the sum of colour × depth, and in `w` the sum of depth.
    carpet: Vec<Vec4>,
    discs: Vec<Top>,
}

/// The highest plant over a point, and the highest that shades it. Heights are metres; 0 is none.
#[derive(Clone, Copy, Default)]
struct Top {
    height: f32,
    shadow_height: f32,
    color: [u8; 3],
}

impl Plants {
    pub fn new(frame: Frame) -> Self {
        let pixels = frame.width * frame.height;
        Self { frame, carpet: vec![Vec4::ZERO; pixels], discs: vec![Top::default(); pixels * FINE * FINE] }
    }

    pub fn add(&mut self, style: &Style, batch: &Batch) {
        for instance in batch.instances() {
            let centre = self.frame.to_pixels(batch.position(instance));
            match style.mark {
                Mark::Carpet { depth } => self.tint(centre, style.color.extend(1.0) * depth),
                Mark::Disc { radius, least_radius, height } => {
                    let [x, y, z] = instance.scales();
                    let color = style.color * (0.92 + 0.16 * f32::from(instance.random) / 255.0);
                    let radius = (radius * (x + z) / 2.0).max(least_radius);
                    self.disc(centre, radius, (height * y).max(0.01), color);
                }
            }
        }
    }

    /// Spreads one plant over the four nearest pixels.
    fn tint(&mut self, centre: Vec2, amount: Vec4) {
        let Frame { width, height, .. } = self.frame;
        let place = (centre - 0.5).max(Vec2::ZERO);
        let [left, top] = [place.x as usize, place.y as usize];
        let [across, down] = [place.x - left as f32, place.y - top as f32];
        for (y, row_share) in [(top, 1.0 - down), (top + 1, down)] {
            for (x, share) in [(left, 1.0 - across), (left + 1, across)] {
                self.carpet[y.min(height - 1) * width + x.min(width - 1)] += amount * (share * row_share);
            }
        }
    }

    fn disc(&mut self, centre: Vec2, radius: f32, height: f32, color: Vec3) {
        let shaded = radius >= SHADED_RADIUS;
        if shaded {
            self.each_point(centre - SUN.xz() * radius * 0.9, radius, |top, _| {
                top.shadow_height = top.shadow_height.max(height * 0.6);
            });
        }
        self.each_point(centre, radius, |top, offset| {
            let dome = (1.0 - offset.length_squared()).sqrt();
            let here = height * (0.6 + 0.4 * dome);
            if here > top.height {
                let light = if shaded { dome_light(offset) } else { 1.0 };
                top.height = here;
                top.color = (color * light * 255.0).to_array().map(|channel| channel as u8);
            }
        });
    }

    /// Visits the fine points inside a circle, each with its offset from the centre in radii.
    fn each_point(&mut self, centre: Vec2, radius: f32, mut visit: impl FnMut(&mut Top, Vec2)) {
        let (centre, radius) = (centre * FINE as f32, radius * FINE as f32);
        let span = |middle: f32, pixels: usize| -> Range<usize> {
            (middle - radius) as usize..((middle + radius + 1.0) as usize).min(pixels * FINE)
        };
        for y in span(centre.y, self.frame.height) {
            for x in span(centre.x, self.frame.width) {
                let offset = (Vec2::new(x as f32, y as f32) + 0.5 - centre) / radius;
                if offset.length_squared() < 1.0 {
                    visit(&mut self.discs[y * self.frame.width * FINE + x], offset);
                }
            }
        }
    }

    /// A pixel's colour, given the bare ground's.
    pub fn over(&self, ground: Vec3, x: usize, y: usize) -> Vec3 {
        let carpet = self.carpet[y * self.frame.width + x];
        let floor =
            if carpet.w > 0.0 { (carpet.xyz() / carpet.w).lerp(ground, (-carpet.w).exp()) } else { ground };
        let mut sum = Vec3::ZERO;
        for row in y * FINE..(y + 1) * FINE {
            for top in &self.discs[(row * self.frame.width + x) * FINE..][..FINE] {
                let color =
                    if top.height > 0.0 { Vec3::from(top.color.map(f32::from)) / 255.0 } else { floor };
                sum += if top.shadow_height > top.height { color * 0.68 } else { color };
            }
        }
        sum / (FINE * FINE) as f32
    }
}

/// The brightness of a sunlit dome, at an offset from its centre in radii.
pub fn dome_light(offset: Vec2) -> f32 {
    let normal = Vec3::new(offset.x, (1.0 - offset.length_squared()).max(0.0).sqrt(), offset.y);
    0.68 + 0.55 * normal.dot(SUN).max(0.0)
}
