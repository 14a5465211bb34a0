//! The yardstick's workload: rolling hills at 1 m, under a mask that is a third bare, a third full and a third
//! in between. Every plant is aligned to the ground, and has a yaw and a scale.

use anyhow::{Result, ensure};
use sward_scatter::{Bounds, PlacementSettings, Sampler, Scale};

pub const QUADS: usize = 126;
pub const SAMPLES: usize = QUADS + 1;
pub const HEIGHT_RANGE: [f64; 2] = [0.0, 512.0];
pub const METRES_PER_STEP: f32 = HEIGHT_RANGE[1] as f32 / u16::MAX as f32;
pub const SCALE: [f32; 2] = [0.8, 1.2];
/// A tuft.
pub const MESH: Bounds = [[-0.2, 0.0, -0.2], [0.2, 0.5, 0.2]];

/// Every plant is kept, and half of the candidates become plants of 32 bytes: this is 4 GB of them.
const MOST_CANDIDATES: f64 = 250e6;

pub struct Workload {
    /// Components along x and z.
    pub size: [usize; 2],
    pub density: f64,
    pub components: Vec<Component>,
}

pub struct Component {
    /// Its first sample.
    pub corner: [usize; 2],
    pub heights: Vec<u16>,
    pub mask: Vec<u8>,
}

impl Workload {
    pub const STANDARD_SIZE: u16 = 8;
    pub const STANDARD_DENSITY: f64 = 10.0;

    pub fn new(size: [usize; 2], density: f64) -> Result<Self> {
        let mut workload = Self { size, density, components: Vec::new() };
        workload.settings(Sampler::Grid).check()?;
        ensure!(
            workload.fits(1),
            "{workload} is over {MOST_CANDIDATES} candidates: lower --size or --density"
        );
        for index in 0..size[0] * size[1] {
            let corner = [index % size[0] * QUADS, index / size[0] * QUADS];
            let (heights, mask) =
                (sample(corner, [SAMPLES; 2], height), sample(corner, [SAMPLES; 2], weight));
            workload.components.push(Component { corner, heights, mask });
        }
        Ok(workload)
    }

    /// Whether the plants of so many times the area fit in memory.
    pub fn fits(&self, times: usize) -> bool {
        (times * self.size[0] * self.size[1] * QUADS * QUADS) as f64 * self.density <= MOST_CANDIDATES
    }

    /// Quads, and so metres, along x and z.
    pub fn quads(&self) -> [usize; 2] {
        self.size.map(|components| components * QUADS)
    }

    /// Samples along x and z.
    pub fn samples(&self) -> [usize; 2] {
        self.quads().map(|quads| quads + 1)
    }

    /// Every sampler offers the same number of candidates.
    pub fn settings(&self, sampler: Sampler) -> PlacementSettings {
        let mut settings = PlacementSettings::with_density(self.density);
        if sampler == Sampler::Poisson {
            let at_one_metre = PlacementSettings::with_min_distance(1.0).points_per_square_metre();
            settings = PlacementSettings::with_min_distance((at_one_metre / self.density).sqrt());
        }
        settings.sampler = sampler;
        settings.scale = Scale::Uniform(SCALE);
        settings
    }
}

impl std::fmt::Display for Workload {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [x, z] = self.samples();
        write!(f, "{x} × {z} samples at {} candidates per m²", self.density)
    }
}

/// A rectangle of `field`, row by row.
pub fn sample<T>(corner: [usize; 2], samples: [usize; 2], field: impl Fn(f32, f32) -> T) -> Vec<T> {
    let [columns, rows] = [0, 1].map(|axis| corner[axis]..corner[axis] + samples[axis]);
    rows.flat_map(|z| columns.clone().map(move |x| (x, z))).map(|(x, z)| field(x as f32, z as f32)).collect()
}

pub fn height(x: f32, z: f32) -> u16 {
    let hills = 40.0 * (0.011 * x).sin() * (0.013 * z).cos();
    let bumps = 3.0 * (0.13 * x + 0.09 * z).sin();
    ((256.0 + hills + bumps) / METRES_PER_STEP) as u16
}

pub fn weight(x: f32, z: f32) -> u8 {
    let across = (0.043 * x + 2.0 * (0.021 * z).sin()).sin();
    let along = (0.037 * z + (0.017 * x).cos()).cos();
    ((0.5 + across * along * 2.2).clamp(0.0, 1.0) * 255.0) as u8
}
