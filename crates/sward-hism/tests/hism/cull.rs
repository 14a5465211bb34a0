use crate::fields::*;
use glam::dcamera::rh::{proj::directx, view::look_to_mat4};
use glam::{DVec3, DVec4, Vec3};
use proptest::prelude::*;
use std::f64::consts::{FRAC_PI_2, TAU};
use sward_hism::{Distances, Sight, View, frustum_planes};

/// The LOD that culling gives each plant, if any. Checks that the ranges are in order and merged.
fn culled(field: &Field, view: &View, origin: [f64; 3], distances: &Distances) -> Vec<Option<usize>> {
    let (mut lods, mut last) = (vec![None; field.plants.len()], None);
    let instance = |index: u32| (field.plants[index as usize].position, field.plants[index as usize].rank);
    field.tree.cull(view, origin, distances, instance, |range, lod| {
        assert!(!range.is_empty());
        assert!(
            last.is_none_or(|(end, last_lod)| end < range.start || (end == range.start && last_lod != lod))
        );
        last = Some((range.end, lod));
        lods[range.start as usize..range.end as usize].fill(Some(lod));
    });
    lods
}

fn world(point: [f32; 3], origin: [f64; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3() + DVec3::from(origin)
}

fn is_inside(planes: &[[f64; 4]], point: DVec3) -> bool {
    planes.iter().all(|&plane| DVec4::from(plane).dot(point.extend(1.0)) >= 0.0)
}

/// Each plant on its own: no plane has all eight corners outside, and its rank still shows.
fn brute_force(
    plant: &Plant,
    view: &View,
    origin: [f64; 3],
    lod: &[f32],
    cull: Option<[f32; 2]>,
) -> Option<usize> {
    let bounds = plant.bounds();
    let corner = |bits: usize| world([0, 1, 2].map(|axis| bounds[bits >> axis & 1][axis]), origin);
    let distance = world(plant.position, origin).distance(view.eye().into()) * view.distance_scale();
    let shows = cull.is_none_or(|[start, end]| {
        distance < f64::from(end) - f64::from(end - start) * f64::from(plant.rank) / 256.0
    });
    (shows && view.planes().iter().all(|&plane| (0..8).any(|bits| is_inside(&[plane], corner(bits)))))
        .then(|| lod.iter().filter(|&&start| f64::from(start) <= distance).count())
}

/// A level camera that sees 90° each way.
fn camera(eye: [f64; 3], yaw: f64) -> [[f64; 4]; 6] {
    let view = look_to_mat4(eye.into(), DVec3::new(yaw.cos(), 0.0, yaw.sin()), DVec3::Y);
    frustum_planes((directx::perspective(FRAC_PI_2, 1.0, 0.1, 5_000.0) * view).to_cols_array_2d())
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn culling_never_drops_or_coarsens_what_a_brute_force_loop_keeps(
        plants in any_plants(),
        seed in any::<u64>(),
        plane_count in prop_oneof![0..7_usize, 30..70_usize],
        mut lod in prop::collection::vec(1.0..150_f32, 0..4),
        cull in prop::option::of((0.0..120_f32, prop_oneof![Just(0.0), 0.0..80_f32])),
        scale in prop_oneof![Just(1.0), 0.1..4.0],
        origin in prop::sample::select(&[[0.0; 3], [5e6, -300.0, -5e6]]),
        has_reach in any::<bool>(),
        has_long_ranges in any::<bool>(),
    ) {
        let (field, mut random) = (Field::new(&plants), Random::new(seed));
        let mut vector = || Vec3::new(random.signed(), random.signed() * 0.2, random.signed()).as_dvec3();
        let eye = DVec3::from(origin) + vector() * 70.0;
        let planes: Vec<[f64; 4]> = (0..plane_count)
            .map(|_| (vector() * 3.0, vector().length() * 10.0 * plane_count as f64))
            .map(|(normal, gap)| normal.extend(gap * normal.length() - normal.dot(eye)).into())
            .collect();
        lod.sort_by(f32::total_cmp);
        let cull = cull.map(|(start, band)| [start, start + band]);
        let view = View::new(&planes, eye.into()).with_distance_scale(scale);
        let distances = Distances::new(&lod, cull);
        let distances = if has_reach { distances.with_reach(field.reach()) } else { distances };
        let distances = if has_long_ranges { distances.with_long_ranges() } else { distances };

        let lods = culled(&field, &view, origin, &distances);
        let in_the_world = field.tree.bounds().map(|bounds| bounds.map(|corner| world(corner, origin).into()));
        match in_the_world.map(|bounds| view.sight(&bounds, &distances)) {
            Some(Sight::Hidden) => prop_assert!(lods.iter().all(Option::is_none)),
            Some(Sight::Whole { lod }) => prop_assert!(lods.iter().all(|&given| given == Some(lod))),
            _ => {}
        }
        for (plant, given) in field.plants.iter().zip(lods) {
            if let Some(wanted) = brute_force(plant, &view, origin, &lod, cull) {
                prop_assert!(given.is_some_and(|given| given <= wanted), "{plant:?}: {given:?} for {wanted}");
            }
        }
    }
}

#[test]
fn under_15_percent_of_a_meadow_is_submitted_outside_the_frustum() {
    let (field, mut random) = (Field::lattice(10.0, 36, 0.25), Random::new(5));
    let distances = Distances::new(&[20.0, 45.0], Some([60.0, 80.0])).with_reach(field.reach());
    // Looking along an axis puts both sides of the frustum on the leaves' diagonals, which is the worst case.
    let along_an_axis = (0..20).map(|step| ([f64::from(step) * 0.26, 1.7, 0.0], 0.0));
    let anywhere = (0..20).map(|_| [5.0, 5.0, TAU].map(|size| f64::from(random.unit()) * size));
    for (eye, yaw) in along_an_axis.chain(anywhere.map(|[x, z, yaw]| ([x, 1.7, z], yaw))) {
        let planes = camera(eye, yaw);
        let lods = culled(&field, &View::new(&planes, eye), [0.0; 3], &distances);
        let submitted = || field.plants.iter().zip(&lods).filter(|(_, lod)| lod.is_some());
        let outside = submitted().filter(|(plant, _)| !is_inside(&planes, world(plant.position, [0.0; 3])));
        let share = outside.count() as f64 / submitted().count() as f64;
        assert!(share < 0.15, "{share} outside from {eye:?} at {yaw}");
    }
}

#[test]
fn at_most_a_fifth_too_many_trees_of_a_wood_get_the_finest_lod() {
    let field = Field::lattice(0.02, 24, 3.0);
    for (finest, yaw) in [(40.0, 0.0), (100.0, 1.0), (250.0, 2.0), (600.0, 3.0), (1_100.0, 4.0)] {
        let (eye, lod) = ([31.0, 1.7, -17.0], [finest]);
        let planes = camera(eye, yaw);
        let view = View::new(&planes, eye);
        let given = culled(&field, &view, [0.0; 3], &Distances::new(&lod, None).with_reach(field.reach()));
        let given = given.iter().filter(|&&lod| lod == Some(0)).count();
        let wanted =
            field.plants.iter().filter(|plant| brute_force(plant, &view, [0.0; 3], &lod, None) == Some(0));
        let wanted = wanted.count();
        assert!(wanted <= given && given * 10 <= wanted * 12, "{given} for {wanted} within {finest} m");
    }
}

#[test]
fn wide_leaves_match_a_brute_force_loop_by_distance() {
    let field = Field::lattice(0.02, 8, 3.0);
    let (view, lod, cull) = (View::new(&[], [9.0, 2.0, 40.0]), [50.0, 120.0], Some([200.0, 300.0]));
    let wanted: Vec<_> =
        field.plants.iter().map(|plant| brute_force(plant, &view, [0.0; 3], &lod, cull)).collect();
    assert_eq!(culled(&field, &view, [0.0; 3], &Distances::new(&lod, cull)), wanted);
}

#[test]
fn a_narrow_leaf_thins_to_a_prefix_by_its_nearest_point() {
    let plants: Vec<_> = (0..=255).map(|rank| Plant { position: [0.0; 3], rank, half: 0.0 }).collect();
    let (field, distances) = (Field::new(&plants), Distances::new(&[], Some([64.0, 128.0])));
    for (distance, shown) in [(10.0, 256), (64.0, 256), (80.0, 192), (96.0, 128), (127.9, 1), (128.0, 0)] {
        let lods = culled(&field, &View::new(&[], [distance, 0.0, 0.0]), [0.0; 3], &distances);
        assert_eq!((lods.iter().flatten().count(), lods[..shown].iter().flatten().count()), (shown, shown));
    }
}

#[test]
fn a_tree_wholly_in_view_is_one_range_and_no_instance_is_read() {
    let tree = Field::lattice(10.0, 8, 0.25).tree;
    let (view, distances) =
        (View::new(&[[0.0, 1.0, 0.0, 1.0]], [0.0; 3]), Distances::new(&[], Some([60.0, 80.0])));
    let mut draws = Vec::new();
    tree.cull(&view, [0.0; 3], &distances, |_| unreachable!(), |range, lod| draws.push((range, lod)));
    assert_eq!(draws, [(0..64 * 256, 0)]);
}

#[test]
fn frustum_planes_agree_with_clip_space_for_each_kind_of_projection() {
    let view = look_to_mat4(DVec3::new(3.0, 2.0, 1.0), DVec3::new(0.6, 0.0, -0.8), DVec3::Y);
    let projections = [
        directx::perspective(1.0, 1.5, 2.0, 30.0),
        directx::perspective_infinite_reverse(1.0, 1.5, 2.0),
        directx::orthographic(-9.0, 9.0, -5.0, 5.0, 1.0, 30.0),
    ];
    let mut random = Random::new(9);
    for matrix in projections.map(|projection| projection * view) {
        let planes = frustum_planes(matrix.to_cols_array_2d());
        let mut inside = 0;
        for _ in 0..5_000 {
            let point = Vec3::new(random.signed(), random.signed(), random.signed()).as_dvec3() * 40.0;
            let clip = matrix * point.extend(1.0);
            let is_unclipped = clip.x.abs().max(clip.y.abs()) <= clip.w && (0.0..=clip.w).contains(&clip.z);
            assert_eq!(is_inside(&planes, point), is_unclipped);
            inside += usize::from(is_unclipped);
        }
        assert!(inside > 20);
    }
}

#[test]
fn a_box_is_decided_whole_unless_a_plane_or_a_distance_crosses_it() {
    let planes = camera([0.0; 3], 0.0);
    let (view, distances) = (View::new(&planes, [0.0; 3]), Distances::new(&[50.0], Some([100.0, 150.0])));
    let sight = |x: f64, z: f64| view.sight(&[[x - 2.0, -1.0, z - 2.0], [x + 2.0, 1.0, z + 2.0]], &distances);
    assert_eq!([sight(20.0, 0.0), sight(70.0, 0.0)], [Sight::Whole { lod: 0 }, Sight::Whole { lod: 1 }]);
    assert_eq!([sight(-20.0, 0.0), sight(20.0, 40.0), sight(160.0, 0.0)], [Sight::Hidden; 3]);
    assert_eq!([sight(20.0, 20.0), sight(50.0, 0.0), sight(120.0, 0.0)], [Sight::Mixed; 3]);
}
