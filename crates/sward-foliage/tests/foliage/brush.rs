use std::f64::consts::PI;

use glam::{Quat, Vec3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use sward_foliage::{Foliage, FoliageBrush, Plant};
use sward_scatter::{Limits, PlacementSettings, Scale};
use sward_terrain::{Brush, Terrain};

use crate::ground;

fn dab(center: [f64; 2], radius: f64, density: f64) -> FoliageBrush {
    FoliageBrush::new(center, radius, &PlacementSettings::with_density(density))
}

fn painted(brush: &FoliageBrush, terrain: &Terrain) -> Foliage {
    let mut foliage = Foliage::default();
    assert_eq!(foliage.paint("fern", brush, terrain), Ok(foliage.len("fern")));
    foliage
}

fn places(foliage: &Foliage) -> Vec<[f64; 2]> {
    let mut places: Vec<_> = foliage.iter().map(|(_, _, plant)| plant.position()).collect();
    places.sort_by(|a, b| a.partial_cmp(b).unwrap());
    places
}

fn count(foliage: &Foliage, inside: impl Fn(f64, f64) -> bool) -> usize {
    places(foliage).into_iter().filter(|&[x, z]| inside(x, z)).count()
}

/// Within two deviations of independent points, which even ones are well inside.
#[track_caller]
fn assert_about(count: usize, expected: f64) {
    assert!((count as f64 - expected).abs() <= 2.0 * expected.sqrt(), "{count} for {expected}");
}

fn strewn(count: usize, half_side: f64) -> Foliage {
    let (mut foliage, mut random) = (Foliage::default(), Pcg32::new(1, 1));
    for _ in 0..count {
        let position =
            [(); 2].map(|()| f64::from(random.next_u32().cast_signed()) / f64::from(i32::MAX) * half_side);
        foliage.place("fern", Plant::new(position)).unwrap();
    }
    foliage
}

#[test]
fn a_dab_paints_its_density_inside_its_radius_and_a_second_adds_nothing() {
    let flat = ground(|_, _| 0.0);
    for (radius, density) in
        [(95.0, 0.01), (40.0, 0.3), (20.0, 1.0), (15.0, 1.1), (10.0, 7.0), (0.3, 10_000.0)]
    {
        let brush = dab([-3.3, 2.1], radius, density);
        let mut foliage = painted(&brush, &flat);
        assert_about(foliage.len("fern"), density * PI * radius * radius);
        assert_eq!(count(&foliage, |x, z| (x + 3.3).hypot(z - 2.1) >= radius), 0);
        assert_eq!(foliage.paint("fern", &brush, &flat), Ok(0));
    }
}

#[test]
fn overlapping_dabs_paint_what_one_large_dab_would() {
    let flat = ground(|_, _| 0.0);
    let mut foliage = Foliage::default();
    for step in 0..2000 {
        let (angle, distance) = (f64::from(step) * 2.4, (f64::from(step) / 2000.0).sqrt() * 14.0);
        let density = [2.0, 1.9, 0.5][step as usize % 3];
        foliage
            .paint("fern", &dab([angle.cos() * distance, angle.sin() * distance], 2.0, density), &flat)
            .unwrap();
    }
    let middle: Vec<_> = places(&foliage).into_iter().filter(|[x, z]| x.hypot(*z) < 12.0).collect();
    assert_eq!(middle, places(&painted(&dab([0.0; 2], 12.0, 2.0), &flat)));
}

#[test]
fn a_denser_patch_does_not_starve_the_rest_of_the_brush() {
    let flat = ground(|_, _| 0.0);
    let mut foliage = painted(&dab([0.0; 2], 5.0, 40.0), &flat);
    let added = foliage.paint("fern", &dab([0.0; 2], 20.0, 1.0), &flat).unwrap();
    assert_about(added, PI * (400.0 - 25.0));
}

#[test]
fn plants_placed_one_by_one_count_towards_the_density_and_other_varieties_do_not() {
    let (flat, brush) = (ground(|_, _| 0.0), dab([0.0; 2], 20.0, 1.0));
    for placed in [300, 800, 1600] {
        let mut foliage = strewn(placed, 20.0);
        foliage.paint("fern", &brush, &flat).unwrap();
        assert_about(count(&foliage, |x, z| x.hypot(z) < 20.0), PI * 400.0);
        assert_eq!(foliage.paint("fern", &brush, &flat), Ok(0));

        assert_about(foliage.paint("moss", &brush, &flat).unwrap(), PI * 400.0);
        assert!(places(&foliage).windows(2).all(|pair| pair[0] != pair[1]));
    }
}

#[test]
fn painting_keeps_the_minimum_spacing_and_reaches_the_density_where_it_can() {
    let flat = ground(|_, _| 0.0);
    for (spacing, least_share) in [(0.5, 0.97), (2.0, 0.1)] {
        let mut foliage = Foliage::default();
        foliage.place("fern", Plant::new([20.1, 0.0])).unwrap();
        for (x, radius) in [(-6.0, 9.0), (6.0, 9.0), (0.0, 20.0)] {
            let mut brush = dab([x, 0.0], radius, 1.0);
            brush.min_spacing = spacing;
            foliage.paint("fern", &brush, &flat).unwrap();
            assert_eq!(foliage.paint("fern", &brush, &flat), Ok(0));
        }
        let places = places(&foliage);
        for (index, a) in places.iter().enumerate() {
            assert!(places[..index].iter().all(|b| (a[0] - b[0]).hypot(a[1] - b[1]) >= spacing));
        }
        let share = places.len() as f64 / (PI * 400.0);
        assert!((least_share..1.02).contains(&share), "{share}");
    }
}

#[test]
fn slope_and_altitude_limits_hold_and_fade_inside() {
    // A cone of 45° inside 50 m, on a plain.
    let cone = ground(|x, z| (50.0 - x.hypot(z)).max(0.0));
    let mut brush = dab([0.0; 2], 80.0, 0.5);
    brush.placement.slope = Limits::new(0.0, 30.0, 10.0);
    let foliage = painted(&brush, &cone);
    assert_eq!(count(&foliage, |x, z| (2.0..48.0).contains(&x.hypot(z))), 0);
    assert_about(count(&foliage, |x, z| x.hypot(z) > 52.0), 0.5 * PI * (6400.0 - 2704.0));

    brush.placement.slope = Limits::default();
    brush.placement.altitude = Limits::new(10.0, f64::INFINITY, 20.0);
    let foliage = painted(&brush, &cone);
    assert_eq!(count(&foliage, |x, z| x.hypot(z) > 40.05), 0);
    assert_about(count(&foliage, |x, z| x.hypot(z) < 20.0), 0.5 * PI * 400.0);
    // The integral of 2πr (40 - r) / 20 from 20 to 40.
    assert_about(count(&foliage, |x, z| x.hypot(z) >= 20.0), 0.5 * PI * 1600.0 / 3.0);
}

#[test]
fn layers_holes_and_the_edge_of_the_terrain_filter_a_dab() {
    let mut terrain = ground(|_, _| 0.0);
    terrain.paint(0, &Brush::new([100.0, 0.0], 40.0).with_falloff(0.0), 0.6).unwrap();
    terrain.paint(1, &Brush::new([100.0, 0.0], 20.0).with_falloff(0.0), 1.0).unwrap();
    terrain.punch_holes(&Brush::new([70.0, 0.0], 5.0)).unwrap();
    let mut brush = dab([100.0, 0.0], 60.0, 1.0);
    (brush.layers, brush.excluded_layers) = (vec![("lush".into(), 0.3)], vec![("dirt".into(), 0.5)]);
    let foliage = painted(&brush, &terrain);
    assert_eq!(count(&foliage, |x, z| x > 100.0 || !(19.0..41.0).contains(&(x - 100.0).hypot(z))), 0);
    assert_eq!(count(&foliage, |x, z| (x - 70.0).hypot(z) < 4.0), 0);
    assert_about(foliage.len("fern"), PI * (600.0 - 25.0));

    brush.layers[0].1 = 0.7;
    assert!(painted(&brush, &terrain).is_empty());
}

#[test]
fn erasing_thins_to_its_density_and_no_further() {
    let flat = ground(|_, _| 0.0);
    let mut eraser = dab([0.0; 2], 15.0, 1.0);
    eraser.erase_density = 0.5;
    for mut foliage in [painted(&dab([0.0; 2], 20.0, 3.0), &flat), strewn(4800, 20.0)] {
        let outside = count(&foliage, |x, z| x.hypot(z) >= 15.0);
        let erased = foliage.len("fern") - outside - foliage.erase("fern", &eraser).unwrap();
        assert_about(erased, 0.5 * PI * 225.0);
        assert_eq!(foliage.erase("fern", &eraser), Ok(0));
        assert_eq!(foliage.erase("moss", &dab([0.0; 2], 15.0, 1.0)), Ok(0));
        assert_eq!(foliage.erase("fern", &dab([0.0; 2], 15.0, 1.0)), Ok(erased));
        assert_eq!(foliage.len("fern"), outside);
    }
}

#[test]
fn a_dab_or_a_drag_is_undone_as_one() {
    let flat = ground(|_, _| 0.0);
    let mut foliage = painted(&dab([0.0; 2], 8.0, 1.0), &flat);
    let first = foliage.clone();
    foliage.begin_stroke();
    foliage.paint("fern", &dab([6.0, 0.0], 8.0, 1.0), &flat).unwrap();
    foliage.erase("fern", &dab([3.0, 0.0], 6.0, 1.0)).unwrap();
    assert!(foliage.end_stroke());
    let second = foliage.clone();
    assert!(first != second);
    assert!(foliage.undo() && foliage == first);
    assert!(foliage.undo() && foliage.is_empty() && !foliage.undo());
    assert!(foliage.redo() && foliage.redo() && foliage == second);
}

#[test]
fn painted_plants_stand_as_the_placement_says() {
    let mut brush = dab([0.0; 2], 20.0, 1.0);
    brush.placement.scale = Scale::Upright { xz: [0.5, 1.0], y: [2.0, 3.0] };
    (brush.placement.y_offset, brush.placement.random_tilt, brush.placement.align) =
        ([-0.25, 0.0], 10.0, 0.5);
    let foliage = painted(&brush, &ground(|_, _| 0.0));
    let (mut heading, mut tilted, mut tall) = (Vec3::ZERO, 0, 0);
    for (_, _, plant) in foliage.iter() {
        let ([x, y, z], rotation) = (plant.scale(), Quat::from_array(plant.rotation()));
        let tilt = (rotation * Vec3::Y).angle_between(Vec3::Y).to_degrees();
        assert!(x == z && (0.5..=1.0).contains(&x) && (2.0..=3.0).contains(&y) && tilt < 10.05);
        assert!((-0.25..=0.0).contains(&plant.height()) && plant.align() == 0.5);
        heading += rotation * Vec3::X;
        tilted += usize::from(tilt > 5.0);
        tall += usize::from(y > 2.5);
    }
    let tallest = foliage.iter().map(|(_, _, plant)| plant.scale()[1]).fold(0.0, f32::max);
    assert_eq!((foliage.max_scale("fern"), foliage.max_scale("moss")), (tallest, 0.0));
    let total = foliage.len("fern") as f64;
    assert!(f64::from(heading.length()) < 3.0 * total.sqrt());
    assert_about(tilted, total / 2.0);
    assert_about(tall, total / 2.0);
}

#[test]
fn a_bad_brush_is_refused_by_its_field() {
    type Spoil = fn(&mut FoliageBrush);
    let cases: [(&str, Spoil); 10] = [
        ("center", |brush| brush.center[0] = f64::NAN),
        ("radius", |brush| brush.radius = 0.0),
        ("radius", |brush| brush.radius = 5000.0),
        ("radius", |brush| (brush.radius, brush.density) = (1e9, 0.0)),
        ("density", |brush| brush.density = -1.0),
        ("erase_density", |brush| brush.erase_density = f64::NAN),
        ("min_spacing", |brush| brush.min_spacing = f64::INFINITY),
        ("layers", |brush| brush.layers = vec![("lsuh".into(), 0.5)]),
        ("excluded_layers", |brush| brush.excluded_layers = vec![("dirt".into(), 128.0)]),
        ("slope", |brush| brush.placement.slope = Limits::new(50.0, 10.0, 0.0)),
    ];
    let (flat, mut foliage) = (ground(|_, _| 0.0), Foliage::default());
    for (field, spoil) in cases {
        let mut brush = dab([0.0; 2], 5.0, 1.0);
        spoil(&mut brush);
        assert_eq!(foliage.paint("fern", &brush, &flat).unwrap_err().field(), Some(field));
    }
    assert!(foliage.is_empty() && !foliage.can_undo());
}
