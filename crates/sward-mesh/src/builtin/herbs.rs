//! The tuft and the flower. A coarser LOD keeps the first blades and widens them to cover as much.

use glam::Vec3;

use super::builder::{Builder, Joint, two_sided};
use super::dice::{Dice, GOLDEN_TURN, heading};
use crate::Mesh;

/// Metres below the ground at which blades and stems start.
const ROOT_DEPTH: f32 = 0.04;
const ROOT: Vec3 = Vec3::new(0.03, 0.07, 0.011);
const GREEN_TIP: Vec3 = Vec3::new(0.14, 0.30, 0.035);
const PALE_TIP: Vec3 = Vec3::new(0.32, 0.40, 0.08);
const STEM_TIP: Vec3 = Vec3::new(0.13, 0.26, 0.04);
const POLLEN: Vec3 = Vec3::new(0.85, 0.50, 0.02);

struct Blade {
    root: Vec3,
    /// The level direction in which it bends.
    lean: Vec3,
    height: f32,
    /// Metres from the root to the tip, along `lean`.
    reach: f32,
    radius: f32,
    tip_color: Vec3,
    /// When it is one triangle, how far the colours of its ends lie from the root's towards the tip's.
    far_shades: [f32; 2],
}

impl Blade {
    /// The point a share `t` of the way up: it starts upright and bends over more and more.
    fn point(&self, t: f32) -> Vec3 {
        let rise = (self.height + ROOT_DEPTH) * t * (1.45 - 0.45 * t) - ROOT_DEPTH;
        self.root + self.lean * (self.reach * t * (0.25 + 0.75 * t)) + Vec3::Y * rise
    }

    fn build(&self, segments: usize, builder: &mut Builder) {
        let [root, tip] = if segments == 1 { self.far_shades } else { [0.0, 1.0] };
        let joints: Vec<Joint> = (0..=segments)
            .map(|joint| joint as f32 / segments as f32)
            .map(|t| Joint {
                centre: self.point(t),
                radius: self.radius * (1.0 - 0.7 * t * t),
                color: ROOT + (self.tip_color - ROOT) * (root + (tip - root) * t),
            })
            .collect();
        // Normals point mostly up, so that a meadow is lit like the ground under it and does not sparkle.
        builder.ribbon(&joints, self.lean.cross(Vec3::Y), Vec3::Y + self.lean * 0.35);
    }
}

pub fn tuft(lod: usize) -> Mesh {
    let (blades, segments, radius) = [(13, 3, 0.008), (8, 2, 0.014), (5, 1, 0.036)][lod];
    let mut builder = Builder::default();
    for index in 0..blades {
        let mut dice = Dice::new(1, index);
        let turns = index as f32 * GOLDEN_TURN;
        let blade = Blade {
            root: heading(turns) * dice.between(0.03, 0.17),
            lean: heading(turns + dice.between(-0.25, 0.25)),
            height: dice.between(0.22, 0.44),
            reach: dice.between(0.06, 0.24),
            radius: radius * dice.between(0.8, 1.2),
            tip_color: GREEN_TIP + (PALE_TIP - GREEN_TIP) * dice.between(0.0, 1.0),
            // These keep the mean colour of a finer blade, with less contrast.
            far_shades: [0.15, 0.78],
        };
        blade.build(segments, &mut builder);
    }
    Mesh::new(vec![builder.finish(two_sided("grass"))])
}

pub fn flower(lod: usize) -> Mesh {
    let (segments, stem_radius) = [(3, 0.004), (2, 0.005), (1, 0.008)][lod];
    let (mut green, mut petals) = (Builder::default(), Builder::default());
    for (index, height) in [0.54, 0.46, 0.39].into_iter().enumerate() {
        let mut dice = Dice::new(2, index);
        let lean = heading(index as f32 * GOLDEN_TURN);
        let reach = dice.between(0.06, 0.14);
        let stem = Blade {
            root: lean * 0.02,
            lean,
            height,
            reach,
            radius: stem_radius,
            tip_color: STEM_TIP,
            far_shades: [0.3, 1.0],
        };
        stem.build(segments, &mut green);
        let head = Head::new(stem.point(1.0), lean, dice.between(0.034, 0.044));
        match lod {
            0 => head.petals(9, &mut petals),
            1 => head.disc(6, 0.95, 0.0, Vec3::ONE, &mut petals),
            _ => head.disc(4, 1.25, 0.0, Vec3::ONE, &mut petals),
        }
        if lod < 2 {
            head.disc(6 - 2 * lod as u32, 0.3, 0.004, POLLEN, &mut green);
        }
        if lod == 0 {
            Blade { lean: -lean, height: 0.2, radius: 0.014, ..stem }.build(2, &mut green);
        }
    }
    Mesh::new(vec![green.finish(two_sided("stem")), petals.finish(two_sided("petal"))])
}

/// A flower head, nodding the way its stem leans.
struct Head {
    centre: Vec3,
    normal: Vec3,
    axes: [Vec3; 2],
}

impl Head {
    fn new(centre: Vec3, lean: Vec3, radius: f32) -> Self {
        let normal = (Vec3::Y + lean * 0.7).normalize();
        let across = lean.cross(Vec3::Y);
        Self { centre, normal, axes: [across * radius, normal.cross(across) * radius] }
    }

    fn vertex(&self, turns: f32, share: f32, lift: f32, color: Vec3, builder: &mut Builder) -> u32 {
        let out = heading(turns) * share;
        let position = self.centre + self.axes[0] * out.x + self.axes[1] * out.z + self.normal * lift;
        builder.vertex(position, self.normal + Vec3::Y, [0.0; 2], color)
    }

    fn petals(&self, count: u32, builder: &mut Builder) {
        let centre = self.vertex(0.0, 0.0, 0.0, Vec3::splat(0.6), builder);
        for petal in 0..count {
            let [left, tip, right] = [(-0.42, 0.78), (0.0, 1.05), (0.42, 0.78)].map(|(side, share)| {
                self.vertex((petal as f32 + side) / count as f32, share, 0.007, Vec3::splat(0.9), builder)
            });
            builder.quad([centre, left, tip, right]);
        }
    }

    fn disc(&self, sides: u32, share: f32, lift: f32, color: Vec3, builder: &mut Builder) {
        let rim: Vec<u32> = (0..sides)
            .map(|side| self.vertex(side as f32 / sides as f32, share, lift, color * 0.85, builder))
            .collect();
        for pair in rim[1..].windows(2) {
            builder.triangle([rim[0], pair[0], pair[1]]);
        }
    }
}
