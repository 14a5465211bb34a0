//! Random numbers and directions that are the same on every platform.

use glam::Vec3;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// Successive multiples of this many turns spread evenly around a circle, however many are taken.
pub const GOLDEN_TURN: f32 = 0.381_966;

/// A generator for one blade, branch or leaf, so that it keeps its shape at every LOD.
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64, item: usize) -> Self {
        // The multiplier is 2⁶⁴ over the golden ratio, as in Fibonacci hashing.
        let mut generator = Pcg32::new(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), item as u64);
        // Neighbouring streams start alike.
        generator.advance(8);
        Self(generator)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.0.next_u32() >> 8) as f32 / (1 << 24) as f32)
    }

    /// A unit vector, evenly spread over the sphere.
    pub fn direction(&mut self) -> Vec3 {
        let y = self.between(-1.0, 1.0);
        heading(self.between(0.0, 1.0)) * (1.0 - y * y).sqrt() + Vec3::Y * y
    }
}

/// The level unit vector `turns` of a circle from +X towards +Z, to about 2°. Parabolas stand in for
/// sine and cosine, whose last bits differ between platforms.
pub fn heading(turns: f32) -> Vec3 {
    let wave = |turns: f32| {
        let t = turns - turns.round();
        8.0 * t * (1.0 - 2.0 * t.abs())
    };
    Vec3::new(wave(turns + 0.25), 0.0, wave(turns)).normalize()
}
