//! Where each sampler puts its candidates.

use crate::field::*;
use glam::DVec2;
use std::collections::HashMap;
use sward_scatter::*;

/// The lattice's shift, in cells of 1 m: with no jitter every plant stands in the middle of its cell.
fn shift(field: &Field) -> DVec2 {
    let mut settings = settings(Sampler::Grid, 1.0);
    settings.jitter = 0.0;
    let plants = field.grow(&settings);
    let mut shifts = plants.iter().map(|p| p.xz() - glam::IVec2::from(p.cell()).as_dvec2() - 0.5);
    let first = shifts.next().unwrap();
    assert!(shifts.all(|shift| shift.distance(first) < 1e-4));
    first
}

fn offsets(field: &Field, settings: &PlacementSettings) -> Vec<([i32; 2], DVec2)> {
    let shift = shift(field);
    field
        .grow(settings)
        .iter()
        .map(|p| (p.cell(), p.xz() - glam::IVec2::from(p.cell()).as_dvec2() - shift))
        .collect()
}

fn radical_inverse(mut index: u32, base: u32) -> f64 {
    let (mut sum, mut weight) = (0.0, 1.0);
    while index > 0 {
        weight /= f64::from(base);
        sum += weight * f64::from(index % base);
        index /= base;
    }
    sum
}

#[test]
fn halton_offsets_are_the_radical_inverses_in_bases_2_and_3() {
    let mut sequence = HashMap::new();
    for index in 0..62_208 {
        let point = DVec2::new(radical_inverse(index, 2) * 256.0, radical_inverse(index, 3) * 243.0);
        let cell = (point + 1e-9).floor();
        assert!(sequence.insert(cell.as_ivec2().to_array(), point - cell).is_none());
    }
    let found = offsets(&Field::flat([-150, -150], [150, 150]), &settings(Sampler::Halton, 1.0));
    // The key shifts the tile by whole cells. Exactly one shift must explain every plant.
    let fits = |&[dx, dz]: &[i32; 2]| {
        let expected = |[x, z]: [i32; 2]| sequence[&[(x + dx).rem_euclid(256), (z + dz).rem_euclid(243)]];
        found.iter().all(|&(cell, offset)| (offset - expected(cell)).abs().max_element() < 3e-4)
    };
    assert!(found.len() > 89_000);
    assert_eq!(each([0, 0], [255, 242]).filter(fits).count(), 1);
}

#[test]
fn jitter_spreads_plants_evenly_over_the_middle_of_their_cells() {
    for jitter in [1.0, 0.4] {
        let mut settings = settings(Sampler::Grid, 1.0);
        settings.jitter = jitter;
        let found = offsets(&Field::square(200), &settings);
        let mut bins = [0; 16];
        for (_, offset) in &found {
            let unit = (offset - 0.5) / f64::from(jitter) + 0.5;
            assert!(unit.min_element() > -1e-3 && unit.max_element() < 1.001, "{offset}");
            bins[((unit.x * 4.0) as usize).min(3) * 4 + ((unit.y * 4.0) as usize).min(3)] += 1;
        }
        bins.iter().for_each(|&count| assert_binomial(count, found.len(), 1.0 / 16.0));
    }
}

/// The pairs, one from each list, that are closer than `distance`.
fn close_pairs(a: &[Plant], b: &[Plant], distance: f64) -> usize {
    let mut b: Vec<DVec2> = b.iter().map(Plant::xz).collect();
    b.sort_by(|p, q| p.x.total_cmp(&q.x));
    let near = |p: DVec2| {
        let strip =
            b[b.partition_point(|q| q.x < p.x - distance)..].iter().take_while(|q| q.x < p.x + distance);
        strip.filter(|q| q.distance(p) < distance).count()
    };
    a.iter().map(|plant| near(plant.xz())).sum()
}

#[test]
fn poisson_keeps_its_distance_across_components_and_repeats_of_the_tile() {
    for (distance, spacing) in [(0.5, 1.0), (0.01, 0.017), (40.0, 66.0)] {
        let mut field = Field::flat([-70, -70], [70, 70]);
        (field.component, field.spacing) = (31, [spacing; 2]);
        let plants = field.grow(&PlacementSettings::with_min_distance(distance));
        assert!(plants.len() > 30_000);
        assert_eq!(
            close_pairs(&plants, &plants, distance),
            plants.len(),
            "only a plant itself is that close"
        );
    }
}

#[test]
fn varieties_do_not_stand_on_each_others_points() {
    for (sampler, jitter) in
        [(Sampler::Grid, 0.0), (Sampler::Grid, 1.0), (Sampler::Halton, 1.0), (Sampler::Poisson, 1.0)]
    {
        let mut settings = settings(sampler, 1.0);
        settings.jitter = jitter;
        let grow = |seed, name| {
            Field::square(150)
                .grow_among(&Placement::new(&settings, seed, name).unwrap(), Obstacles::default())
        };
        // Chance alone brings 22,500 × π × 0.005² = 1.8 pairs this close.
        assert!(close_pairs(&grow(7, "a"), &grow(7, "b"), 0.005) < 12, "{sampler:?}");
        assert!(close_pairs(&grow(7, "a"), &grow(8, "a"), 0.005) < 12, "{sampler:?}");
    }
}

/// Shifted copies of one Halton tile differ by few distinct vectors, so one pair of names is too little to judge by.
#[test]
fn among_many_halton_varieties_no_two_share_a_hundredth_of_their_points() {
    let settings = settings(Sampler::Halton, 1.0);
    let grow = |name: u32| {
        Field::square(60)
            .grow_among(&Placement::new(&settings, 7, &name.to_string()).unwrap(), Obstacles::default())
    };
    let all: Vec<_> = (0..20).map(grow).collect();
    for (i, a) in all.iter().enumerate() {
        assert!(all[..i].iter().all(|b| close_pairs(a, b, 0.005) < a.len() / 100));
    }
}

#[test]
fn shares_split_one_lattice_with_no_point_taken_twice() {
    let (field, whole) = (Field::square(200), placement(&PlacementSettings::with_min_distance(1.0)));
    let all = field.grow_among(&whole, Obstacles::default());
    let mut parts = vec![];
    for range in [[0.0, 0.1], [0.1, 0.7], [0.7, 1.0]] {
        let part = field.grow_among(&whole.clone().with_share(range).unwrap(), Obstacles::default());
        assert_binomial(part.len(), all.len(), range[1] - range[0]);
        parts.extend(part);
    }
    parts.sort_by_key(|plant| plant.id);
    assert!(parts == all);
}

#[test]
fn an_id_leads_back_to_its_plant() {
    for sampler in SAMPLERS {
        let (field, settings) = (Field::flat([-20, -20], [20, 20]), settings(sampler, 2.0));
        for plant in field.grow(&settings) {
            let position = placement(&settings).position(&field.frame(), plant.id).unwrap();
            assert!(plant.xz().distance(position.into()) < 5e-4);
        }
    }
}
