//! The same plants, however they are grown.

use crate::field::*;
use crate::obstacles::{circles, shapes};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sward_scatter::*;

fn exclusions() -> Vec<Exclusion> {
    [1, 5].map(|index| Exclusion::new(shapes([0.0; 2]).remove(index), 2.0).unwrap()).to_vec()
}

#[track_caller]
fn assert_same_plants(a: &[Plant], b: &[Plant], shift: [f64; 3], metres: f64) {
    assert_eq!(a.len(), b.len());
    for (a, b) in a.iter().zip(b) {
        assert!((a.at + glam::DVec3::from(shift)).distance(b.at) <= metres, "{a:?} {b:?}");
        assert_eq!(
            (a.id, Instance { position: [0.0; 3], ..a.instance }),
            (b.id, Instance { position: [0.0; 3], ..b.instance })
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_simd_level_and_component_size_give_the_same_plants(
        min in [-300..300, -300..300],
        size in [1..70, 1..70],
        (detail, surface, sampler) in (0..3u32, 0..3usize, 0..3usize),
        spacing in [-2.0..2.0f64, -0.3..0.3],
        per_quad in -2.5..1.3f64,
        (busy, component) in (any::<bool>(), 7..100),
    ) {
        let mut field = Field::rough(min, [min[0] + size[0], min[1] + size[1]], 1 << detail);
        field.spacing = [10f64.powf(spacing[0]), 10f64.powf(spacing[0] + spacing[1])];
        field.origin = [-f64::from(min[0]) * field.spacing[0], 0.0, -f64::from(min[1]) * field.spacing[1]];
        field.surface = [Surface::Bilinear, Surface::Triangles, Surface::TrianglesFlipped][surface];
        let density = (10f64.powf(per_quad) / field.spacing[0] / field.spacing[1]).clamp(2e-6, 1e4);
        let (exclusions, circles) = (exclusions(), circles());
        let (settings, obstacles) = match busy {
            true => (busy_settings(SAMPLERS[sampler], density), Obstacles::default().with_exclusions(&exclusions).with_circles(&circles)),
            false => (settings(SAMPLERS[sampler], density), Obstacles::default()),
        };
        let placement = placement(&settings);
        let (bytes, plants) = (field.bytes(&placement, obstacles), field.grow_among(&placement, obstacles));
        prop_assert!(plants.windows(2).all(|pair| pair[0].id != pair[1].id));
        for simd in Simd::available() {
            prop_assert!(Field { simd, ..field.clone() }.bytes(&placement, obstacles) == bytes, "{simd:?} differs");
        }
        assert_same_plants(&plants, &Field { component, ..field }.grow_among(&placement, obstacles), [0.0; 3], 1e-3);
    }
}

#[test]
fn the_usual_component_sizes_give_the_same_ids_at_the_same_places() {
    for sampler in SAMPLERS {
        let (field, settings) = (Field::rough([-100, -20], [300, 260], 1), settings(sampler, 2.0));
        let plants = field.grow(&settings);
        for component in [31, 63, 254] {
            assert_same_plants(
                &plants,
                &Field { component, ..field.clone() }.grow(&settings),
                [0.0; 3],
                1e-4,
            );
        }
    }
}

#[test]
fn an_origin_5000_km_out_loses_no_precision() {
    let (field, settings, origin) =
        (Field::rough([0, 0], [60, 60], 1), settings(Sampler::Grid, 10.0), [5e6, 0.0, -5e6]);
    assert_same_plants(&field.grow(&settings), &Field { origin, ..field }.grow(&settings), origin, 1e-8);
}

#[test]
fn samples_5000_km_from_the_origin_keep_their_precision_and_do_not_repeat() {
    let settings = settings(Sampler::Grid, 16.0);
    // 76 × 65,536 m: a whole number of wraps of the 16-bit ids.
    let [near, far] = [0, 76 << 16].map(|x| Field::rough([x, 0], [x + 40, 40], 1).with_mask(1, |_, _| 255));
    let plants = far.grow(&settings);
    assert!(plants.iter().all(|p| (p.at.y - far.height_at(p.xz())).abs() < 1e-4
        && (f64::from(p.cell()[0]) / 4.0 - p.at.x).abs() < 0.5));
    let near: std::collections::HashMap<_, _> =
        near.grow(&settings).iter().map(|p| (p.instance.id, p.instance.random)).collect();
    let alike: Vec<bool> =
        plants.iter().filter_map(|p| Some(*near.get(&p.instance.id)? == p.instance.random)).collect();
    assert!(alike.len() > 20_000);
    assert_binomial(alike.iter().filter(|&&alike| alike).count(), alike.len(), 1.0 / 256.0);
}

#[test]
fn an_edit_changes_only_the_plants_on_its_own_quads() {
    let (before, settings) = (Field::rough([0, 0], [80, 80], 1), busy_settings(Sampler::Halton, 20.0));
    let mut after = before.clone();
    after.heights[40 * 81 + 40] += 300;
    after.mask[20 * 81 + 63] ^= 0xff;
    let elsewhere = |plants: &[Plant]| -> Vec<Plant> {
        let far = |p: &&Plant| {
            [[40.0, 40.0], [63.0, 20.0]]
                .iter()
                .all(|&at| (p.xz() - glam::DVec2::from(at)).abs().max_element() > 1.0)
        };
        plants.iter().filter(far).copied().collect()
    };
    let (before, after) = (before.grow(&settings), after.grow(&settings));
    assert!(before != after && elsewhere(&before) == elsewhere(&after));
}

#[test]
fn sections_stay_within_65536_candidates_and_about_4_km() {
    for (density, spacing, expected) in
        [(1.0, 1.0, 1), (10.0, 1.0, 2), (0.0002, 93.0, 4), (1e-6, 93.0, 3), (1e4, 93.0, 4578)]
    {
        let frame = Frame::new([0.0; 3], [spacing; 2], [0.0, 1.0]).unwrap();
        let sections = placement(&settings(Sampler::Grid, density)).sections(&frame, [126, -126], [252, 0]);
        assert!(
            sections.count().iter().all(|count| count.abs_diff(expected) <= 1),
            "{density}: {:?}",
            sections.count()
        );
        for [min, max] in sections.iter().take(5000).map(|section| section.area()) {
            let [x, z] = [0, 1].map(|k| max[k] - min[k]);
            assert!(x.max(z) <= 4000.0 && x * z * density <= 65_536.1);
        }
    }
}

/// The plants that a seed gives are promised for good, so these hashes must never change.
#[test]
fn golden_hashes() {
    let (field, exclusions, circles) = (Field::rough([-20, -20], [100, 70], 2), exclusions(), circles());
    let hash = |settings: PlacementSettings, obstacles| {
        let plants = field.grow_among(&placement(&settings), obstacles);
        let bytes = plants.iter().flat_map(|p| {
            p.id.to_le_bytes().into_iter().chain(bytemuck::bytes_of(&p.instance).iter().copied())
        });
        let hash = bytes
            .fold(0xcbf29ce484222325u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100000001b3));
        format!("{} plants, {hash:016x}", plants.len())
    };
    let lines = SAMPLERS.map(|sampler| {
        let busy = hash(
            busy_settings(sampler, 10.0),
            Obstacles::default().with_exclusions(&exclusions).with_circles(&circles),
        );
        format!(
            "{sampler:?}: {}; with every rule: {busy}",
            hash(settings(sampler, 10.0), Obstacles::default())
        )
    });
    insta::assert_snapshot!(lines.join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

    #[test]
    fn a_section_is_found_by_its_place_and_no_ground_has_more_than_the_greatest_count(
        density in prop::sample::select(&[1e-6, 1e-4, 0.02, 3.9, 16.0, 900.0]),
        spacing in prop::sample::select(&[0.25, 1.0, 50.0]),
        min in prop::array::uniform2(-1_000_000..1_000_000),
        side in 1..255,
    ) {
        let frame = Frame::new([3.0, 0.0, -8.0], [spacing; 2], [0.0, 100.0]).unwrap();
        let placement = Placement::new(&PlacementSettings::with_density(density), 1, "tuft").unwrap();
        let sections = placement.sections(&frame, min, min.map(|edge| edge + side));
        let (count, greatest) = (sections.count(), placement.sections(&frame, [0; 2], [side; 2]).greatest_count());
        prop_assert!((0..2).all(|k| count[k] <= greatest[k] && greatest[k] <= count[k] + 1));
        prop_assert_eq!(sections.get([count[0], 0]), None);
        for index in [[0, 0], count.map(|count| count / 2)] {
            let [low, high] = sections.get(index).unwrap().area();
            prop_assert_eq!([0, 1].map(|k| sections.index_at(k, low[k].midpoint(high[k]))), index);
        }
    }
}
