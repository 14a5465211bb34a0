//! A small terrain, an f64 model of it, and a way to grow it component by component.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles, Vec4};
use sward_scatter::*;

pub const MESH: Bounds = [[-0.3, -0.1, -0.2], [0.4, 1.5, 0.25]];
pub const SAMPLERS: [Sampler; 3] = [Sampler::Grid, Sampler::Halton, Sampler::Poisson];

#[derive(Clone)]
pub struct Field {
    pub origin: [f64; 3],
    pub spacing: [f64; 2],
    pub range: [f64; 2],
    pub surface: Surface,
    pub min: [i32; 2],
    pub max: [i32; 2],
    pub detail: i32,
    pub heights: Vec<u16>,
    pub mask: Vec<u8>,
    pub holes: Vec<[i32; 2]>,
    pub component: i32,
    pub simd: Simd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plant {
    pub id: u64,
    pub at: DVec3,
    pub instance: Instance,
}

impl Plant {
    pub fn cell(&self) -> [i32; 2] {
        [self.id as i32, (self.id >> 32) as i32]
    }

    pub fn rotation(&self) -> DQuat {
        DQuat::from_vec4(Vec4::from(self.instance.quaternion()).as_dvec4()).normalize()
    }

    pub fn up(&self) -> DVec3 {
        self.rotation() * DVec3::Y
    }

    pub fn xz(&self) -> DVec2 {
        self.at.xz()
    }
}

/// Noise in 0..1 from two integers.
pub fn noise(x: i32, z: i32) -> f64 {
    let v = (x as u64).wrapping_mul(0x9e3779b97f4a7c15) ^ (z as u64).wrapping_mul(0xc2b2ae3d27d4eb4f);
    ((v ^ v >> 31).wrapping_mul(0xd6e8feb86659fd93) >> 40) as f64 / (1 << 24) as f64
}

pub fn settings(sampler: Sampler, density: f64) -> PlacementSettings {
    let mut settings = PlacementSettings::with_density(density);
    settings.sampler = sampler;
    settings.min_distance = (0.65 / density).sqrt();
    settings
}

pub fn placement(settings: &PlacementSettings) -> Placement {
    Placement::new(settings, 7, "tuft").unwrap()
}

/// Every rule on.
pub fn busy_settings(sampler: Sampler, density: f64) -> PlacementSettings {
    let mut s = settings(sampler, density);
    (s.jitter, s.amount, s.scale_by_mask, s.mask_range) = (0.8, 0.9, 0.5, [0.1, 1.0]);
    s.scale = Scale::Free { x: [0.5, 1.0], y: [1.0, 3.0], z: [0.7, 0.9] };
    (s.align, s.random_tilt, s.y_offset, s.footprint) = (0.6, 20.0, [-0.1, 0.05], 0.3);
    (s.slope, s.altitude) = (Limits::new(2.0, 55.0, 8.0), Limits::new(30.2, 32.0, 0.4));
    s
}

/// Fails if `count` is more than five standard deviations from `trials × chance`.
#[track_caller]
pub fn assert_binomial(count: usize, trials: usize, chance: f64) {
    let (mean, sigma) = (trials as f64 * chance, (trials as f64 * chance * (1.0 - chance)).sqrt());
    assert!(
        (count as f64 - mean).abs() <= 5.0 * sigma + 1e-9,
        "{count} of {trials} at {chance}: expected {mean} ± {sigma}"
    );
}

impl Field {
    pub fn flat(min: [i32; 2], max: [i32; 2]) -> Self {
        let field = Self {
            origin: [0.0; 3],
            spacing: [1.0; 2],
            range: [0.0, 100.0],
            surface: Surface::Bilinear,
            min,
            max,
            detail: 1,
            heights: vec![],
            mask: vec![],
            holes: vec![],
            component: 126,
            simd: Simd::best(),
        };
        field.with_heights(|_, _| 30.0).with_mask(1, |_, _| 255)
    }

    pub fn square(side: i32) -> Self {
        Self::flat([0; 2], [side; 2])
    }

    /// Bumpy, with bare, full and patchy ground, and holes.
    pub fn rough(min: [i32; 2], max: [i32; 2], detail: i32) -> Self {
        let mut field =
            Self::flat(min, max).with_heights(|x, z| 30.0 + 2.0 * noise(x, z)).with_mask(detail, |x, z| {
                match (x.div_euclid(13 * detail) + z.div_euclid(11 * detail)).rem_euclid(3) {
                    0 => 0,
                    1 => 255,
                    _ => (noise(z, x) * 256.0) as u8,
                }
            });
        field.holes = each(min, max.map(|m| m - 1)).filter(|&[x, z]| noise(x + 9, z) < 0.01).collect();
        field
    }

    /// Metres at each sample.
    pub fn with_heights(mut self, metres: impl Fn(i32, i32) -> f64) -> Self {
        let [low, high] = self.range;
        self.heights = each(self.min, self.max)
            .map(|[x, z]| ((metres(x, z) - low) / (high - low) * 65535.0).round() as u16)
            .collect();
        self
    }

    pub fn with_mask(mut self, detail: i32, value: impl Fn(i32, i32) -> u8) -> Self {
        self.detail = detail;
        self.mask = each(self.min.map(|v| v * detail), self.max.map(|v| v * detail))
            .map(|[x, z]| value(x, z))
            .collect();
        self
    }

    pub fn frame(&self) -> Frame {
        Frame::new(self.origin, self.spacing, self.range).unwrap().with_surface(self.surface)
    }

    pub fn in_quads(&self, at: DVec2) -> DVec2 {
        (at - DVec2::new(self.origin[0], self.origin[2])) / DVec2::from(self.spacing)
    }

    fn sample<T: Copy>(&self, values: &[T], detail: i32, [x, z]: [i32; 2]) -> T {
        let width = (self.max[0] - self.min[0]) * detail + 1;
        values[((z - self.min[1] * detail) * width + x - self.min[0] * detail) as usize]
    }

    fn corners<T: Copy + Into<f64>>(&self, values: &[T], detail: i32, at: DVec2) -> ([f64; 4], DVec2) {
        let at = self.in_quads(at) * f64::from(detail);
        let [x, z] = at.floor().as_ivec2().to_array();
        (
            [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(|s| self.sample(values, detail, s).into()),
            at - at.floor(),
        )
    }

    /// From 0 to 1.
    pub fn mask_at(&self, at: DVec2) -> f64 {
        let ([a, b, c, d], DVec2 { x, y }) = self.corners(&self.mask, self.detail, at);
        (a * (1.0 - x) * (1.0 - y) + b * x * (1.0 - y) + c * (1.0 - x) * y + d * x * y) / 255.0
    }

    pub fn height_at(&self, at: DVec2) -> f64 {
        let ([a, b, c, d], DVec2 { x, y }) = self.corners(&self.heights, 1, at);
        let steps = match self.surface {
            Surface::Triangles if x >= y => a * (1.0 - x) + b * (x - y) + d * y,
            Surface::Triangles => a * (1.0 - y) + c * (y - x) + d * x,
            Surface::TrianglesFlipped if x + y <= 1.0 => a * (1.0 - x - y) + b * x + c * y,
            Surface::TrianglesFlipped => d * (x + y - 1.0) + b * (1.0 - y) + c * (1.0 - x),
            _ => a * (1.0 - x) * (1.0 - y) + b * x * (1.0 - y) + c * (1.0 - x) * y + d * x * y,
        };
        self.origin[1] + self.range[0] + steps / 65535.0 * (self.range[1] - self.range[0])
    }

    /// By central differences.
    pub fn normal_at(&self, at: DVec2) -> DVec3 {
        let rise = |step: DVec2| (self.height_at(at + step * 1e-6) - self.height_at(at - step * 1e-6)) / 2e-6;
        DVec3::new(-rise(DVec2::X), 1.0, -rise(DVec2::Y)).normalize()
    }

    pub fn slope_at(&self, at: DVec2) -> f64 {
        self.normal_at(at).y.acos().to_degrees()
    }

    pub fn grow(&self, settings: &PlacementSettings) -> Vec<Plant> {
        self.grow_among(&placement(settings), Obstacles::default())
    }

    /// The plants in order of id.
    pub fn grow_among(&self, placement: &Placement, obstacles: Obstacles) -> Vec<Plant> {
        let mut plants = vec![];
        self.each_section(placement, obstacles, |section, instances, _| {
            let origin = DVec3::from(section.origin());
            plants.extend(instances.iter().map(|&instance| Plant {
                id: instance.wide_id(section.id_base()),
                at: origin + glam::Vec3::from(instance.position).as_dvec3(),
                instance,
            }));
        });
        plants.sort_by_key(|plant| plant.id);
        plants
    }

    /// Every byte of the output, leaves included.
    pub fn bytes(&self, placement: &Placement, obstacles: Obstacles) -> Vec<u8> {
        let mut bytes = vec![];
        self.each_section(placement, obstacles, |_, instances, leaves| {
            bytes.extend_from_slice(bytemuck::cast_slice(instances));
            for (bounds, count) in leaves.iter().chain([(leaves.reach(), 0)]) {
                bytes.extend(bytemuck::bytes_of(&bounds).iter().chain(&count.to_le_bytes()));
            }
        });
        bytes
    }

    pub fn each_section(
        &self,
        placement: &Placement,
        obstacles: Obstacles,
        mut visit: impl FnMut(&Section, &[Instance], Leaves),
    ) {
        let (mut scatterer, n, d) = (Scatterer::new(self.simd), self.component, self.detail);
        for component in each(self.min.map(|v| v.div_euclid(n)), self.max.map(|v| (v - 1).div_euclid(n))) {
            let (from, to) = (component.map(|c| c * n), component.map(|c| c * n + n));
            let (min, max) =
                ([0, 1].map(|k| from[k].max(self.min[k])), [0, 1].map(|k| to[k].min(self.max[k])));
            let heights: Vec<u16> = each(min, max).map(|s| self.sample(&self.heights, 1, s)).collect();
            let mask: Vec<u8> =
                each(min.map(|v| v * d), max.map(|v| v * d)).map(|s| self.sample(&self.mask, d, s)).collect();
            let mut holes = vec![0u8; heights.len().div_ceil(8)];
            for hole in self.holes.iter().filter(|hole| (0..2).all(|k| (min[k]..max[k]).contains(&hole[k]))) {
                let bit = ((hole[1] - min[1]) * (max[0] - min[0]) + hole[0] - min[0]) as usize;
                holes[bit / 8] |= 1 << (bit % 8);
            }
            let ground =
                Ground::new(self.frame(), min, max, &heights).unwrap().with_mask(&mask, d as u32).unwrap();
            let ground = if self.holes.is_empty() { ground } else { ground.with_holes(&holes).unwrap() };
            for section in placement.sections(&self.frame(), from, to).iter() {
                let (selection, mut instances) =
                    (scatterer.select(placement, &ground, &section, &obstacles), vec![]);
                let promised = selection.len();
                let leaves = selection.place(MESH, &mut instances);
                assert_eq!((instances.len(), instances.capacity()), (promised, promised));
                visit(&section, &instances, leaves);
            }
        }
    }
}

/// `min..=max`, along the rows.
pub fn each(min: [i32; 2], max: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    (min[1]..=max[1]).flat_map(move |z| (min[0]..=max[0]).map(move |x| [x, z]))
}

/// Checks that `kept` is a subset of `all` in which each plant survived with its own `chance`: never at 0, always at 1,
/// and in each tenth between within five standard deviations. `None` marks a plant too near an edge to judge.
#[track_caller]
pub fn assert_kept_by_chance(all: &[Plant], kept: &[Plant], chance: impl Fn(&Plant) -> Option<f64>) {
    let is_in = |list: &[Plant], plant: &Plant| {
        list.binary_search_by_key(&plant.id, |p| p.id).is_ok_and(|i| list[i] == *plant)
    };
    assert!(kept.iter().all(|plant| is_in(all, plant)), "a plant moved or appeared");
    assert!(!kept.is_empty() && kept.len() < all.len(), "the case decides nothing");
    let mut tenths = [[0.0; 3]; 10];
    for plant in all {
        let (Some(chance), survived) = (chance(plant), is_in(kept, plant)) else { continue };
        if chance <= 0.0 || chance >= 1.0 {
            assert_eq!(survived, chance >= 1.0, "{plant:?}");
        } else {
            let [count, mean, variance] = &mut tenths[(chance * 10.0) as usize];
            (*count, *mean, *variance) =
                (*count + f64::from(u8::from(survived)), *mean + chance, *variance + chance * (1.0 - chance));
        }
    }
    for [count, mean, variance] in tenths {
        assert!((count - mean).abs() <= 5.0 * variance.sqrt() + 1.0, "{count} survived where {mean} should");
    }
}
