use proptest::prelude::*;
use sward_grassmap::{Mask, MaskSettings, Noise};
use sward_terrain::{Rect, Terrain};

use crate::random::{self, twin};

const SIDE: usize = 1024;

fn field(size: f32, strength: f32, seed: u64, name: &str) -> Vec<f64> {
    let layout = random::layout(126, 1, 0);
    let mut settings = MaskSettings::default();
    settings.noise = Some(Noise::new(size, strength));
    let mask = Mask::new(&settings, &layout, seed, name).unwrap();
    let rect = Rect::new([-500; 2], [SIDE as i32 - 501; 2]);
    twin(&Terrain::empty(layout), &[mask], rect)
        .mask(0)
        .iter()
        .map(|&weight| f64::from(weight) / 255.0)
        .collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Between full-strength fields, whose mean is a half.
fn correlation(a: &[f64], b: &[f64]) -> f64 {
    mean(a.iter().zip(b).map(|(a, b)| (a - 0.5) * (b - 0.5))) / mean(a.iter().map(|a| (a - 0.5) * (a - 0.5)))
}

#[test]
fn strength_is_what_a_clearing_takes_away() {
    for strength in [0.0, 0.6, 1.0] {
        let field = field(12.0, strength, 1, "meadow");
        let least = field.iter().copied().fold(1.0, f64::min);
        assert!((least - f64::from(1.0 - strength)).abs() < 0.003);
        assert!(field.contains(&1.0));
        assert!((mean(field.into_iter()) - f64::from(1.0 - strength / 2.0)).abs() < 0.01);
    }
}

#[test]
fn clumps_are_about_as_wide_as_their_size() {
    for size in [4.0, 12.0, 40.0] {
        let field = field(size, 1.0, 2, "meadow");
        let crossings = field.windows(2).filter(|pair| (pair[0] < 0.5) != (pair[1] < 0.5)).count();
        let width = field.len() as f32 / crossings as f32;
        assert!((0.7..1.3).contains(&(width / size)), "{width} m for {size} m");
    }
}

#[test]
fn no_direction_is_preferred_and_nothing_repeats() {
    let field = field(12.0, 1.0, 3, "meadow");
    let shifted = |x: usize, z: usize| correlation(&field, &field[z * SIDE + x..]);
    // Each of these shifts is five samples long.
    for other in [shifted(0, 5), shifted(3, 4), shifted(4, 3)] {
        assert!((other - shifted(5, 0)).abs() < 0.02);
    }
    for distance in 24..90 {
        assert!(shifted(distance, 0).abs() < 0.05 && shifted(0, distance).abs() < 0.05);
    }
}

#[test]
fn the_lattice_does_not_show() {
    // Cells of exactly eight samples. Value noise would be flat, and gradient noise grey, on their lines.
    let field = field(20.0, 1.0, 4, "meadow");
    let by_phase = |measure: &dyn Fn(usize) -> f64| {
        let means: Vec<_> =
            (0..8).map(|phase| mean((phase..field.len() - 8).step_by(8).map(measure))).collect();
        means.iter().copied().fold(0.0, f64::max) / means.iter().copied().fold(1.0, f64::min)
    };
    let contrast = by_phase(&|at| (field[at] - 0.5).abs());
    let steepness = by_phase(&|at| (field[at + 1] - field[at]).abs());
    assert!(contrast < 1.1 && steepness < 1.3, "{contrast} {steepness}");
}

#[test]
fn seeds_and_names_give_unrelated_clumps() {
    let first = field(8.0, 1.0, 5, "meadow");
    assert!(correlation(&first, &field(8.0, 1.0, 6, "meadow")).abs() < 0.03);
    assert!(correlation(&first, &field(8.0, 1.0, 5, "heath")).abs() < 0.03);
}

proptest! {
    #![proptest_config(random::seeded(60))]

    #[test]
    fn components_of_any_size_are_cut_from_one_picture(rect in random::rect(50), quads in 7..40u32, detail in random::detail(), seed: u64, settings in random::mask_settings()) {
        let [(whole, whole_masks), (cut, cut_masks)] = [254, quads].map(|quads| {
            let layout = random::layout(quads, detail, random::LAYERS);
            (random::terrain(&layout, rect, seed), random::masks(std::slice::from_ref(&settings), &layout))
        });
        let picture = twin(&whole, &whole_masks, rect);
        for component in cut.layout().components_in(rect) {
            let part = cut.layout().component_rect(component).intersection(rect).unwrap();
            let [x, z] = [0, 1].map(|axis| (part.min[axis] - rect.min[axis]) as usize * detail as usize);
            for (row, drawn) in twin(&cut, &cut_masks, part).mask(0).chunks(part.samples(detail)[0]).enumerate() {
                prop_assert_eq!(drawn, &picture.mask(0)[(z + row) * rect.samples(detail)[0] + x..][..drawn.len()]);
            }
        }
    }
}
