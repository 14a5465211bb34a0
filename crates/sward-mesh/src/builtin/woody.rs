//! The shrub and the tree: wood that rises to boughs of leaves.

use glam::Vec3;

use super::builder::{Builder, Joint};
use super::dice::{Dice, GOLDEN_TURN, heading};
use super::leaves::{Bough, Crown};
use crate::{Material, Mesh};

const BARK: Vec3 = Vec3::new(0.17, 0.125, 0.07);

pub fn shrub(lod: usize) -> Mesh {
    let crown = Crown {
        boughs: boughs(5, 6, [0.3, 0.78], [0.46, 0.1], 0.36),
        centre: Vec3::Y * 0.35,
        radius: 0.8,
        colors: [Vec3::new(0.035, 0.06, 0.02), Vec3::new(0.23, 0.31, 0.10)],
    };
    let mut wood = Builder::default();
    for bough in crown.boughs.iter().rev().take([6, 3, 1][lod]) {
        wood.tube(&limb(Vec3::Y * -0.15, bough.centre, 0.025), 3);
    }
    let (cards, size) = [(11, 0.62), (5, 0.9), (3, 1.1)][lod];
    Mesh::new(vec![wood.finish(Material::new("bark")), crown.build(cards, size)])
}

pub fn tree(lod: usize) -> Mesh {
    let crown = Crown {
        boughs: boughs(6, 13, [4.4, 9.2], [2.6, 0.4], 1.6),
        centre: Vec3::Y * 6.3,
        radius: 4.2,
        colors: [Vec3::new(0.035, 0.08, 0.015), Vec3::new(0.19, 0.32, 0.045)],
    };
    let trunk = [
        (Vec3::new(0.0, -0.6, 0.0), 0.5),
        (Vec3::new(0.0, 0.5, 0.0), 0.29),
        (Vec3::new(0.08, 2.6, 0.04), 0.23),
        (Vec3::new(-0.05, 5.5, 0.06), 0.15),
        (Vec3::new(0.05, 9.0, -0.05), 0.03),
    ];
    let mut wood = Builder::default();
    wood.tube(&trunk.map(|(centre, radius)| Joint { centre, radius, color: BARK }), [8, 5, 3][lod]);
    for bough in crown.boughs.iter().take([9, 4, 0][lod]) {
        wood.tube(&limb(Vec3::Y * (bough.centre.y * 0.55), bough.centre, 0.11), [4, 3, 3][lod]);
    }
    let (cards, size) = [(22, 0.5), (7, 0.82), (3, 1.15)][lod];
    Mesh::new(vec![wood.finish(Material::new("bark")), crown.build(cards, size)])
}

/// A spiral of boughs from the lowest to the highest, drawing in towards the top like a dome.
fn boughs(seed: u64, count: usize, heights: [f32; 2], reaches: [f32; 2], radius: f32) -> Vec<Bough> {
    (0..count)
        .map(|index| {
            let mut dice = Dice::new(seed, index);
            let t = index as f32 / (count - 1) as f32;
            let reach = (reaches[0] + (reaches[1] - reaches[0]) * t * t) * dice.between(0.75, 1.15);
            let height = heights[0] + (heights[1] - heights[0]) * t;
            Bough {
                centre: heading(index as f32 * GOLDEN_TURN) * reach + Vec3::Y * height,
                radius: radius * dice.between(0.85, 1.15),
            }
        })
        .collect()
}

/// A limb that leaves `from` outwards and curves up to `to`.
fn limb(from: Vec3, to: Vec3, radius: f32) -> [Joint; 3] {
    let elbow = from + (to - from) * Vec3::new(0.6, 0.45, 0.6);
    [(from, 1.0), (elbow, 0.7), (to, 0.25)].map(|(centre, share)| Joint {
        centre,
        radius: radius * share,
        color: BARK,
    })
}
