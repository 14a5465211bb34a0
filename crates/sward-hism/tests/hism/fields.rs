//! Instances to build trees over.

use proptest::prelude::*;
use rand_pcg::{Pcg32, rand_core::Rng};
use sward_hism::{Bounds, Scratch, Tree};

pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 1))
    }

    pub fn unit(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn signed(&mut self) -> f32 {
        self.unit() * 2.0 - 1.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Plant {
    pub position: [f32; 3],
    pub rank: u8,
    /// Half the width of its box, which is twice this tall.
    pub half: f32,
}

impl Plant {
    pub fn bounds(&self) -> Bounds {
        let ([x, y, z], half) = (self.position, self.half);
        [[x - half, y, z - half], [x + half, y + 2.0 * half, z + half]]
    }
}

pub struct Field {
    pub plants: Vec<Plant>,
    pub tree: Tree,
}

impl Field {
    /// Through the general builder, with each leaf then sorted by rank.
    pub fn new(plants: &[Plant]) -> Self {
        let boxes: Vec<_> = plants.iter().map(Plant::bounds).collect();
        let (mut tree, mut scratch) = (Tree::default(), Scratch::default());
        let mut plants: Vec<_> =
            tree.build(&boxes, &mut scratch).iter().map(|&old| plants[old as usize]).collect();
        for leaf in tree.leaves() {
            plants[leaf.start as usize..leaf.end as usize].sort_by_key(|plant| plant.rank);
        }
        Self { plants, tree }
    }

    /// A jittered lattice around the origin, through the linear builder, with a leaf for each 16 × 16 cells.
    pub fn lattice(density: f32, blocks: i32, half: f32) -> Self {
        let (mut random, step) = (Random::new(1), density.sqrt().recip());
        let mut plants = Vec::new();
        for block in 0..blocks * blocks {
            let corner = [block % blocks, block / blocks].map(|index| (index - blocks / 2) * 16);
            plants.extend((0..=255_u8).map(|rank| {
                let cell = i32::from(rank.wrapping_mul(157));
                let [x, z] =
                    [corner[0] + cell % 16, corner[1] + cell / 16].map(|at| at as f32 + random.unit());
                Plant { position: [x * step, 0.0, z * step], rank, half }
            }));
        }
        let mut tree = Tree::default();
        tree.build_from_leaves(plants.chunks(256).map(|leaf| (around(leaf.iter().map(Plant::bounds)), 256)));
        Self { plants, tree }
    }

    /// The box of the largest plant, around its position.
    pub fn reach(&self) -> Bounds {
        let half = self.plants.iter().map(|plant| plant.half).fold(0.0, f32::max);
        Plant { position: [0.0; 3], rank: 0, half }.bounds()
    }
}

pub fn around(boxes: impl Iterator<Item = Bounds>) -> Bounds {
    let pick = |a: [f32; 3], b: [f32; 3], choose: fn(f32, f32) -> f32| [0, 1, 2].map(|i| choose(a[i], b[i]));
    boxes.reduce(|a, b| [pick(a[0], b[0], f32::min), pick(a[1], b[1], f32::max)]).unwrap()
}

/// `count` plants dealt to `clumps` clumps of half-width `spread`, whose centres lie within `extent` of zero.
pub fn clumped(seed: u64, count: usize, clumps: usize, spread: f32, extent: f32) -> Vec<Plant> {
    let mut random = Random::new(seed);
    let mut point = |size: f32| [size, size * 0.1, size].map(|side| random.signed() * side);
    let centers: Vec<_> = (0..clumps).map(|_| point(extent)).collect();
    (0..count)
        .map(|index| {
            let (center, offset) = (centers[index % clumps], point(spread));
            let position = [0, 1, 2].map(|axis| center[axis] + offset[axis]);
            Plant { position, rank: (index * 97) as u8, half: 0.25 }
        })
        .collect()
}

pub fn any_plants() -> impl Strategy<Value = Vec<Plant>> {
    let spread = prop::sample::select(&[0.0, 0.01, 3.0, 20.0, 200.0]);
    (any::<u64>(), prop_oneof![0..600_usize, 0..9_000_usize], 1..20_usize, spread)
        .prop_map(|(seed, count, clumps, spread)| clumped(seed, count, clumps, spread, 60.0))
        .no_shrink()
}
