//! Seeded terrains and masks.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use sward_grassmap::{GrassMap, Mask, MaskSettings, Noise, cpu};
use sward_terrain::{Layout, Rect, Terrain, TerrainSettings};

pub const LAYERS: usize = 6;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() }
}

pub fn name(layer: usize) -> String {
    format!("layer {layer}")
}

pub fn layout(component_quads: u32, detail: u32, layers: usize) -> Layout {
    let mut settings = TerrainSettings::default();
    settings.component_quads = component_quads;
    settings.detail = detail;
    settings.layers = (0..layers).map(name).collect();
    Layout::new(settings).unwrap()
}

/// White noise in every texture, with many weights at 0 and 255. Layer 1 stays unpainted.
pub fn terrain(layout: &Layout, rect: Rect, mut seed: u64) -> Terrain {
    let mut next = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 48) as u16
    };
    let count = |detail| rect.samples(detail).iter().product::<usize>();
    let heights: Vec<_> = (0..count(1)).map(|_| next()).collect();
    let mut terrain = Terrain::from_heights(layout.clone(), rect, &heights).unwrap();
    for layer in (0..layout.settings().layers.len()).filter(|&layer| layer != 1) {
        let weight = |_| (next() % 400).saturating_sub(72).min(255) as u8;
        let weights: Vec<_> = (0..count(layout.settings().detail)).map(weight).collect();
        terrain.write_layer(layer, rect, &weights).unwrap();
    }
    let rarity = [1, 7, 500][usize::from(next()) % 3];
    let holes: Vec<_> = (0..count(1)).map(|_| next() % rarity == 1).collect();
    terrain.write_holes(rect, &holes).unwrap();
    terrain
}

pub fn rect(max_quads: i32) -> impl Strategy<Value = Rect> {
    let corner = || prop_oneof![3 => -100..100, 1 => Just(-Rect::LIMIT + 20), 1 => Just(Rect::LIMIT - 400)];
    (corner(), corner(), 1..max_quads, 1..max_quads)
        .prop_map(|(x, z, width, depth)| Rect::new([x, z], [x + width, z + depth]))
}

pub fn detail() -> impl Strategy<Value = u32> {
    prop_oneof![Just(1), Just(2), Just(4)]
}

pub fn mask_settings() -> impl Strategy<Value = MaskSettings> {
    let names = || subsequence((0..LAYERS).map(name).collect::<Vec<_>>(), 0..3);
    let terms = || {
        let factors = vec(prop_oneof![Just(1.0), 0.0..3f32], 2);
        (names(), factors).prop_map(|(names, factors)| names.into_iter().zip(factors).collect())
    };
    let remap =
        prop_oneof![Just([0.0, 1.0]), (0.0..0.5f32, 0.1..0.5f32).prop_map(|(low, span)| [low, low + span])];
    let size = prop_oneof![Just(2.0), 2.0..40f32, Just(1e6)];
    let noise = proptest::option::of((size, prop_oneof![Just(1.0), 0.0..1f32]));
    (terms(), terms(), names(), remap, noise).prop_map(|(layers, minus, times, remap, noise)| {
        let mut settings = MaskSettings::default();
        (settings.layers, settings.minus, settings.times, settings.remap) = (layers, minus, times, remap);
        settings.noise = noise.map(|(size, strength)| Noise::new(size, strength));
        settings
    })
}

pub fn masks(settings: &[MaskSettings], layout: &Layout) -> Vec<Mask> {
    let cook = |(seed, settings)| Mask::new(settings, layout, seed, "meadow").unwrap();
    (0..).zip(settings).map(cook).collect()
}

pub fn twin(terrain: &Terrain, masks: &[Mask], rect: Rect) -> GrassMap {
    let mut map = GrassMap::default();
    cpu::draw(terrain, masks, rect, &mut map).unwrap();
    map
}
