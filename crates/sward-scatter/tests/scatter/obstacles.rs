//! Exclusions, circles and removals, against brute force.

use crate::field::*;
use glam::DVec2;
use sward_scatter::*;

fn to_segment(p: DVec2, a: DVec2, b: DVec2) -> f64 {
    p.distance(a.lerp(b, ((p - a).dot(b - a) / a.distance_squared(b).max(1e-30)).clamp(0.0, 1.0)))
}

/// Negative inside.
fn distance(shape: &Shape, p: DVec2) -> f64 {
    let nearest = |points: &[[f64; 2]]| {
        points.windows(2).map(|w| to_segment(p, w[0].into(), w[1].into())).fold(f64::MAX, f64::min)
    };
    match shape {
        Shape::Circle { center, radius } => p.distance((*center).into()) - radius,
        Shape::Box { center, size, yaw } => {
            let from_centre = p - DVec2::from(*center);
            let local = glam::DQuat::from_rotation_y(-yaw.to_radians())
                * glam::DVec3::new(from_centre.x, 0.0, from_centre.y);
            let out = DVec2::new(local.x, local.z).abs() - DVec2::from(*size) / 2.0;
            out.max(DVec2::ZERO).length() + out.max_element().min(0.0)
        }
        Shape::Path { points, width } => nearest(points) - width / 2.0,
        Shape::Polygon(points) => {
            let closed = [&points[..], &points[..1]].concat();
            let turns: f64 =
                closed.windows(2).map(|w| (DVec2::from(w[0]) - p).angle_to(DVec2::from(w[1]) - p)).sum();
            nearest(&closed) * if turns.abs() > 3.0 { -1.0 } else { 1.0 }
        }
        _ => unreachable!(),
    }
}

pub fn shapes(origin: [f64; 2]) -> Vec<Shape> {
    let at = |x: f64, z: f64| [origin[0] + x, origin[1] + z];
    vec![
        Shape::Circle { center: at(31.0, 29.0), radius: 17.0 },
        Shape::Box { center: at(60.0, 20.0), size: [45.0, 19.0], yaw: 30.0 },
        Shape::Box { center: at(10.0, 70.0), size: [8.0, 30.0], yaw: -450.0 },
        Shape::Polygon(vec![
            at(5.0, 5.0),
            at(85.0, 5.0),
            at(80.0, 85.0),
            at(45.0, 30.0),
            at(45.0, 30.0),
            at(-10.0, 75.0),
        ]),
        Shape::Polygon(vec![at(-9e5, 40.0), at(9e5, 50.0), at(0.0, 9e5)]),
        Shape::Path {
            points: vec![at(-5e4, -5e4), at(40.0, 50.0), at(70.0, 10.0), at(70.0, 95.0)],
            width: 4.0,
        },
    ]
}

fn chance(shapes: &[Shape], fade: f64, plant: &Plant) -> Option<f64> {
    let gap = shapes.iter().map(|shape| distance(shape, plant.xz())).fold(f64::MAX, f64::min);
    (gap <= 0.0 || gap > 0.002 && (gap - fade).abs() > 0.002).then(|| (gap / fade).clamp(0.0, 1.0))
}

#[test]
fn each_shape_is_bare_inside_and_fades_outside() {
    for origin in [[0.0, 0.0], [5e6, -5e6]] {
        let mut field = Field::square(90);
        (field.origin, field.component) = ([origin[0], 0.0, origin[1]], 31);
        let (placement, shapes) = (placement(&settings(Sampler::Grid, 6.0)), shapes(origin));
        let all = field.grow_among(&placement, Obstacles::default());
        for chosen in shapes.chunks(1).chain([&shapes[..3]]) {
            for fade in [0.0, 6.0] {
                let exclusions: Vec<_> =
                    chosen.iter().map(|shape| Exclusion::new(shape.clone(), fade).unwrap()).collect();
                let kept = field.grow_among(&placement, Obstacles::default().with_exclusions(&exclusions));
                assert_kept_by_chance(&all, &kept, |plant| chance(chosen, fade, plant));
            }
        }
    }
}

#[test]
fn touches_holds_wherever_a_shape_reaches_and_not_far_from_it() {
    for shape in shapes([0.0; 2]) {
        let exclusion = Exclusion::new(shape.clone(), 2.0).unwrap();
        for centre in each([-20, -20], [110, 110]).map(|at| glam::IVec2::from(at).as_dvec2()) {
            let touches = exclusion.touches([(centre - 0.5).into(), (centre + 0.5).into()]);
            assert!(
                if touches { distance(&shape, centre) < 11.0 } else { distance(&shape, centre) > 2.5 },
                "{shape:?} {centre}"
            );
        }
    }
}

pub fn circles() -> Vec<Circle> {
    (0..300)
        .map(|i| Circle {
            center: [noise(i, 1) * 100.0 - 5.0, noise(i, 2) * 100.0 - 5.0],
            radius: noise(i, 3) * 3.0,
        })
        .collect()
}

#[test]
fn nothing_grows_in_a_circle_and_all_else_stays() {
    for density in [0.1, 8.0] {
        let (field, placement, mut circles) =
            (Field::square(90), placement(&settings(Sampler::Halton, density)), circles());
        let shapes: Vec<_> =
            circles.iter().map(|c| Shape::Circle { center: c.center, radius: c.radius }).collect();
        circles.extend([
            Circle { center: [f64::NAN, 4.0], radius: 9.0 },
            Circle { center: [4.0, 4.0], radius: f64::NAN },
        ]);
        let kept = field.grow_among(&placement, Obstacles::default().with_circles(&circles));
        assert_kept_by_chance(&field.grow_among(&placement, Obstacles::default()), &kept, |plant| {
            chance(&shapes, 0.0, plant)
        });
    }
}

#[test]
fn removed_cells_take_exactly_their_plants() {
    for sampler in SAMPLERS {
        let (field, placement) = (Field::flat([-20, -20], [20, 20]), placement(&settings(sampler, 5.0)));
        let (mut plants, mut removed) =
            (field.grow_among(&placement, Obstacles::default()), CellSet::default());
        plants.retain(|plant| plant.instance.random % 3 != 0 || !removed.insert(plant.id));
        assert!(removed.len() > 2000 && plants.iter().all(|plant| !removed.contains(plant.id)));
        assert!(field.grow_among(&placement, Obstacles::default().with_removed(&removed)) == plants);
        assert_eq!(removed.within(&placement, &field.frame(), [[-1e300; 2], [1e300; 2]]), removed);
        assert!(removed.within(&placement, &field.frame(), [[100.0; 2], [200.0; 2]]).is_empty());
    }
}

#[test]
fn removing_the_cells_under_a_shape_equals_excluding_it() {
    for sampler in SAMPLERS {
        let (field, placement) = (Field::square(90), placement(&settings(sampler, 3.0)));
        let exclusion = [Exclusion::new(shapes([0.0; 2]).remove(3), 3.0).unwrap()];
        let mut cells = CellSet::default();
        let mut mow =
            || Scatterer::default().cells_under(&placement, &field.frame(), &exclusion[0], &mut cells);
        assert_eq!([mow(), mow()], [true, false]);
        let mown = field.grow_among(&placement, Obstacles::default().with_removed(&cells));
        assert!(mown == field.grow_among(&placement, Obstacles::default().with_exclusions(&exclusion)));
    }
}
