//! The questions that let a caller pass over ground, against what grows there.

use crate::field::*;
use sward_scatter::*;

fn ground(field: &Field) -> Ground<'_> {
    let ground = Ground::new(field.frame(), field.min, field.max, &field.heights).unwrap();
    ground.with_mask(&field.mask, field.detail as u32).unwrap()
}

#[test]
fn ground_is_called_barren_only_where_nothing_grows() {
    let mut field = Field::rough([-20, -15], [25, 20], 2);
    field.holes.clear();
    let mut strict = busy_settings(Sampler::Grid, 200.0);
    (strict.slope, strict.altitude) = (Limits::new(20.0, 35.0, 0.0), Limits::new(30.8, 31.2, 0.0));
    strict.mask_range = [0.3, 0.7];
    for surface in [Surface::Bilinear, Surface::Triangles, Surface::TrianglesFlipped] {
        field.surface = surface;
        let (placement, ground) = (placement(&strict), ground(&field));
        let may_grow = |min: [f64; 2], max| placement.may_grow(&ground, [min, max], &Obstacles::default());
        let plants = field.grow(&strict);
        assert!(plants.len() > 100);
        assert!(plants.iter().all(|plant| may_grow(plant.xz().into(), plant.xz().into())));
        let middles = each(field.min, [24, 19]).map(|quad| quad.map(|edge| f64::from(edge) + 0.25));
        assert!(middles.filter(|&middle| !may_grow(middle, middle)).count() > 45 * 35 * 2 / 3);
    }
}

#[test]
fn no_amount_and_an_exclusion_over_all_of_an_area_make_it_barren() {
    let field = Field::square(20);
    let (full, area) = (placement(&settings(Sampler::Grid, 5.0)), [[8.0; 2], [12.0; 2]]);
    let under = |radius| {
        let circle = [Exclusion::new(Shape::Circle { center: [10.0; 2], radius }, 1.0).unwrap()];
        full.may_grow(&ground(&field), area, &Obstacles::default().with_exclusions(&circle))
    };
    assert!(under(2.7));
    assert!(!under(3.1));
    assert!(!full.thinned(0.0).unwrap().may_grow(&ground(&field), area, &Obstacles::default()));
}

#[test]
fn the_quads_of_the_candidates_are_those_of_the_plants_on_full_ground() {
    let field = Field::flat([-70, 13], [90, 140]);
    for sampler in SAMPLERS {
        let placement = placement(&settings(sampler, 0.03)).with_share([0.2, 0.7]).unwrap();
        let plants = field.grow_among(&placement, Obstacles::default());
        let mut expected: Vec<_> =
            plants.iter().map(|plant| plant.xz().floor().as_ivec2().to_array()).collect();
        let mut quads = placement.candidate_quads(&field.frame(), field.min, field.max);
        expected.sort_unstable();
        quads.sort_unstable();
        assert_eq!(quads, expected);
        assert!((placement.candidates_per_square_metre() / 0.015 - 1.0).abs() < 1e-3);
    }
}
