//! The plants of a map, gathered as they come into buffers of a fixed size.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use sward_runtime::Batch;

use super::Frame;
use super::discs::{Disc, Discs, Paint};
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
    discs: Discs,
}

impl Plants {
    pub fn new(frame: Frame) -> Self {
        let pixels = frame.width * frame.height;
        Self {
            frame,
            carpet: vec![Vec4::ZERO; pixels],
            discs: Discs::new([frame.width * FINE, frame.height * FINE]),
        }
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
        let disc = Disc {
            centre: centre * FINE as f32,
            radius: radius * FINE as f32,
            height,
            paint: Paint::Flat(color),
        };
        if radius < SHADED_RADIUS {
            return self.discs.add(disc);
        }
        self.discs.add(Disc {
            centre: disc.centre - SUN.xz() * disc.radius * 0.9,
            paint: Paint::Shadow,
            ..disc
        });
        self.discs.add(Disc { paint: Paint::Shaded(color), ..disc });
    }

    /// Call it after the last plant.
    pub fn finish(&mut self) {
        self.discs.draw_waiting();
    }

    /// A pixel's colour, given the bare ground's.
    pub fn over(&self, ground: Vec3, x: usize, y: usize) -> Vec3 {
        let carpet = self.carpet[y * self.frame.width + x];
        let floor =
            if carpet.w > 0.0 { (carpet.xyz() / carpet.w).lerp(ground, (-carpet.w).exp()) } else { ground };
        let mut sum = Vec3::ZERO;
        for row in y * FINE..(y + 1) * FINE {
            for column in x * FINE..(x + 1) * FINE {
                let top = self.discs.top(column, row);
                let color =
                    if top.height > 0.0 { Vec3::from(top.color.map(f32::from)) / 255.0 } else { floor };
                sum += if top.shadow_height > top.height { color * 0.68 } else { color };
            }
        }
        sum / (FINE * FINE) as f32
    }
}
