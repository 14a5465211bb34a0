use crate::fields::*;
use glam::Vec3;
use proptest::prelude::*;
use std::ops::Range;
use sward_hism::Bounds;

/// The ranges must be merged, and be exactly the leaves that the shape touches.
fn check(field: &Field, ranges: &[Range<u32>], touches: impl Fn(Bounds) -> bool) {
    assert!(ranges.windows(2).all(|pair| pair[0].end < pair[1].start));
    let leaves = field.tree.nodes().iter().filter(|node| node.is_leaf() && touches(node.bounds()));
    assert!(ranges.iter().cloned().flatten().eq(leaves.flat_map(|leaf| leaf.instances())));
    for (plant, index) in field.plants.iter().zip(0..) {
        assert!(!touches(plant.bounds()) || ranges.iter().any(|range| range.contains(&index)));
    }
}

/// By separating axes, where the tree clips by slabs.
fn segment_touches(bounds: Bounds, from: Vec3, along: Vec3) -> bool {
    let [min, max] = bounds.map(|corner| Vec3::from(corner).as_dvec3());
    let (half, along) = ((max - min) / 2.0, along.as_dvec3() / 2.0);
    let offset = from.as_dvec3() + along - (min + half);
    let mut axes = glam::DVec3::AXES.into_iter().flat_map(|axis| [axis, axis.cross(along)]);
    axes.all(|axis| offset.dot(axis).abs() <= half.dot(axis.abs()) + along.dot(axis).abs())
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn queries_give_the_leaves_that_a_brute_force_loop_finds(
        plants in any_plants(),
        at in (-70.0..70_f32, -6.0..6_f32, -70.0..70_f32),
        size in 0.0..50_f32,
        direction in prop::array::uniform3(prop_oneof![Just(0.0), -1.0..1_f32]),
    ) {
        let (field, at) = (Field::new(&plants), Vec3::from(at));
        let mut ranges = Vec::new();
        field.tree.query_box([at.into(), (at + size).into()], |range| ranges.push(range));
        check(&field, &ranges, |[min, max]| at.max(min.into()).cmple((at + size).min(max.into())).all());

        ranges.clear();
        field.tree.query_sphere(at.into(), size, |range| ranges.push(range));
        check(&field, &ranges, |[min, max]| at.clamp(min.into(), max.into()).distance(at) <= size);

        ranges.clear();
        let direction = Vec3::from(direction) * Vec3::new(4.0, 0.2, 4.0);
        field.tree.query_ray(at.into(), direction.into(), size, |range| ranges.push(range));
        check(&field, &ranges, |bounds| segment_touches(bounds, at, direction * size));
    }
}

#[test]
fn an_endless_ray_along_a_face_touches_it() {
    let field = Field::new(&[Plant { position: [0.0; 3], rank: 0, half: 1.0 }]);
    let mut found = 0;
    field.tree.query_ray([-1e6, 0.0, 1.0], [1.0, 0.0, 0.0], f32::INFINITY, |range| found += range.len());
    assert_eq!(found, 1);
}

#[test]
fn a_test_of_the_callers_own_gives_the_leaves_that_pass_it() {
    let tree = Field::lattice(1.0, 20, 0.5).tree;
    let passes = |[_, max]: &[[f32; 3]; 2]| max[0] + max[2] > tree.bounds().unwrap()[1][0] * 1.5;
    let mut found = Vec::new();
    tree.query(passes, |range| found.extend(range));
    let leaves = tree.nodes().iter().filter(|node| node.is_leaf() && passes(&node.bounds()));
    let mut expected: Vec<u32> = leaves.flat_map(|leaf| leaf.instances()).collect();
    expected.sort_unstable();
    assert!(!expected.is_empty() && expected.len() < tree.len());
    assert_eq!(found, expected);
}

#[test]
fn shapes_that_make_no_sense_touch_nothing() {
    let tree = Field::lattice(1.0, 2, 0.5).tree;
    let mut found = 0;
    let mut count = |range: Range<u32>| found += range.len();
    tree.query_box([[f32::NAN; 3]; 2], &mut count);
    tree.query_sphere([f32::NAN; 3], 5.0, &mut count);
    tree.query_sphere([0.0; 3], -5.0, &mut count);
    tree.query_ray([0.0; 3], [f32::NAN; 3], 5.0, &mut count);
    tree.query_ray([0.0; 3], [1.0; 3], f32::NAN, &mut count);
    assert_eq!(found, 0);
}
