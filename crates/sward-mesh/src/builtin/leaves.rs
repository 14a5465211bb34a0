//! Crowns made of cards, each showing a spray of leaves.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::builder::{Builder, two_sided};
use super::dice::{Dice, GOLDEN_TURN, heading};
use crate::{Material, Part, Texture};

const TEXTURE_SIZE: u32 = 128;

/// A ball of leaves at the end of a branch.
pub struct Bough {
    pub centre: Vec3,
    pub radius: f32,
}

pub struct Crown {
    pub boughs: Vec<Bough>,
    pub centre: Vec3,
    pub radius: f32,
    /// The colours of leaves deep inside and in full light.
    pub colors: [Vec3; 2],
}

impl Crown {
    /// Puts `cards` cards on each bough, each reaching `size` of its radius from its own middle.
    pub fn build(&self, cards: usize, size: f32) -> Part {
        let mut builder = Builder::default();
        for (index, bough) in self.boughs.iter().enumerate() {
            let mut dice = Dice::new(3, index);
            for _ in 0..cards {
                let out = dice.direction();
                // Larger cards sit deeper, so every LOD has the same outline.
                let middle = bough.centre + out * (bough.radius * (1.3 - size).max(0.1));
                let facing = (out + dice.direction() * 0.8).normalize();
                let across = facing.cross(dice.direction()).normalize() * (bough.radius * size);
                let along = facing.cross(across);
                let shade = dice.between(0.85, 1.15);
                let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|uv: [f32; 2]| {
                    let position = middle + across * (2.0 * uv[0] - 1.0) + along * (2.0 * uv[1] - 1.0);
                    let (normal, color) = self.shading(bough, position);
                    builder.vertex(position, normal, uv, color * shade)
                });
                builder.quad(corners);
            }
        }
        let texture = Some(Arc::new(spray()));
        builder.finish(Material { texture, alpha_cutoff: Some(0.5), ..two_sided("leaves") })
    }

    /// Leaves are lit as the rounded mass they belong to, and darken towards its inside and underside.
    fn shading(&self, bough: &Bough, position: Vec3) -> (Vec3, Vec3) {
        let in_crown = (position - self.centre) / self.radius;
        let in_bough = (position - bough.centre) / bough.radius;
        let light = (0.45 * in_crown.length() + 0.3 * in_crown.y + 0.15 * in_bough.y).clamp(0.0, 1.0);
        let [dark, bright] = self.colors;
        (in_crown + in_bough * 0.5 + Vec3::Y * 0.35, dark + (bright - dark) * light)
    }
}

/// Grey pointed leaves that fan out from the middle. The cards' vertices give them their colour.
fn spray() -> Texture {
    const LEAVES: usize = 46;
    // Empty pixels are leaf-grey too, or filtering would draw a dark rim.
    let mut pixels = [228, 228, 228, 0].repeat((TEXTURE_SIZE * TEXTURE_SIZE) as usize);
    for leaf in (0..LEAVES).rev() {
        let mut dice = Dice::new(4, leaf);
        let turns = leaf as f32 * GOLDEN_TURN;
        let distance = 0.8 * ((leaf as f32 + 0.5) / LEAVES as f32).sqrt() * dice.between(0.85, 1.0);
        let middle = heading(turns).xz() * distance;
        let along = heading(turns + dice.between(-0.14, 0.14)).xz();
        let (half_length, grey) = (dice.between(0.14, 0.19), dice.between(205.0, 255.0));
        for (index, pixel) in pixels.chunks_exact_mut(4).enumerate() {
            let cell = Vec2::new((index as u32 % TEXTURE_SIZE) as f32, (index as u32 / TEXTURE_SIZE) as f32);
            let offset = ((cell + 0.5) * (2.0 / TEXTURE_SIZE as f32) - 1.0 - middle) / half_length;
            let (u, v) = (offset.dot(along), offset.perp_dot(along));
            // Two parabolas meet at the leaf's ends. Alpha falls over about a pixel across them.
            let alpha = (0.5 + (0.52 * (1.0 - u * u) - v.abs()) * 8.0).clamp(0.0, 1.0);
            if alpha >= 0.5 {
                pixel[..3].fill((grey * if v > 0.0 { 1.0 } else { 0.92 }) as u8);
            }
            pixel[3] = pixel[3].max((alpha * 255.0) as u8);
        }
    }
    Texture::new(TEXTURE_SIZE, TEXTURE_SIZE, pixels).expect("the pixels fill the square")
}
