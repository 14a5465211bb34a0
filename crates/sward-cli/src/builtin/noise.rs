//! Smooth noise for the valley's shape and paint.

use glam::DVec2;

/// Gradient noise of about -1 to 1, with features about `size` metres wide.
pub fn noise(seed: u32, at: DVec2, size: f64) -> f64 {
    // Turning the lattice keeps its axes from lining up with the terrain's.
    let (x, z) = ((0.8 * at.x + 0.6 * at.y) / size + 1000.3, (0.8 * at.y - 0.6 * at.x) / size + 1000.7);
    let (column, row) = (x as u32, z as u32);
    let (u, v) = (x - f64::from(column), z - f64::from(row));
    let corner = |right: u32, down: u32| {
        // The first two multipliers are from xxHash and MurmurHash3, and the last two from Chris Wellons's hash prospector.
        let mut hash = (column + right).wrapping_mul(0x9e37_79b1)
            ^ (row + down + (seed << 16)).wrapping_mul(0x85eb_ca6b);
        hash = (hash ^ (hash >> 15)).wrapping_mul(0x2c1b_3c6d);
        hash = (hash ^ (hash >> 13)).wrapping_mul(0x297a_2d39);
        let slope = |bits: u32| f64::from(bits as i8) / 64.0;
        slope(hash >> 24) * (u - f64::from(right)) + slope(hash >> 16) * (v - f64::from(down))
    };
    let (s, t) = (ramp(u, 0.0, 1.0), ramp(v, 0.0, 1.0));
    let along = |down| corner(0, down) * (1.0 - s) + corner(1, down) * s;
    along(0) * (1.0 - t) + along(1) * t
}

/// Noise with finer and fainter noise on top.
pub fn octaves(seed: u32, at: DVec2, size: f64, count: u32) -> f64 {
    let (mut sum, mut size, mut weight) = (0.0, size, 1.0);
    for octave in 0..count {
        sum += weight * noise(seed * 8 + octave, at, size);
        (size, weight) = (size * 0.47, weight * 0.42);
    }
    sum
}

/// Eases from 0 at `from` to 1 at `to`, which may be the smaller.
pub fn ramp(value: f64, from: f64, to: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
