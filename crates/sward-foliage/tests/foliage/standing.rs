use glam::{Quat, Vec3};
use proptest::prelude::*;
use sward_foliage::Plant;
use sward_terrain::Brush;

use crate::{ground, seeded};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_plant_leans_by_its_share_of_the_slope_and_sinks_by_its_footprint(
        eighths in [-8..=8, -8..=8],
        align in prop_oneof![Just(0.0), Just(1.0), 0.0..1f32],
        yaw in -360.0..360f32,
    ) {
        let [along_x, along_z] = eighths.map(|rise: i32| f64::from(rise) / 8.0);
        let ramp = ground(|x, z| along_x * x + along_z * z);
        let plant = Plant::new([10.3, -4.6]).with_height(0.5).with_yaw(yaw).with_align(align).with_footprint(2.0);
        let instance = plant.instance(9, &ramp, [10.0, 1.0, -5.0]).unwrap();

        let gradient = along_x.hypot(along_z);
        let y = along_x * 10.3 - along_z * 4.6 + 0.5 - 2.0 * gradient - 1.0;
        prop_assert!(Vec3::from(instance.position).abs_diff_eq(Vec3::new(0.3, y as f32, 0.4), 1e-5));

        let (lean, downhill) = (gradient.atan() as f32 * align, Vec3::new(-along_x as f32, 0.0, -along_z as f32));
        let up = Vec3::Y * lean.cos() + downhill.normalize_or_zero() * lean.sin();
        let expected = Quat::from_rotation_arc(Vec3::Y, up) * Quat::from_rotation_y(yaw.to_radians());
        for axis in [Vec3::X, Vec3::Y] {
            prop_assert!((Quat::from_array(instance.quaternion()) * axis).abs_diff_eq(expected * axis, 1e-3));
        }
    }
}

#[test]
fn turning_adds_to_the_yaw_and_keeps_the_tilt() {
    let tilted = Quat::from_rotation_x(0.3) * Quat::from_rotation_y(100_f32.to_radians());
    let plant = Plant::new([0.0; 2]).with_rotation(tilted.to_array());
    assert!((plant.yaw() - 100.0).abs() < 1e-3);
    let turned = plant.turned(120.0);
    assert!((turned.yaw() + 140.0).abs() < 1e-3, "{}", turned.yaw());
    assert!(((Quat::from_array(turned.rotation()) * Vec3::Y).angle_between(Vec3::Y) - 0.3).abs() < 1e-4);
}

#[test]
fn plants_follow_a_sculpt_and_vanish_in_a_hole_unless_pinned() {
    let mut terrain = ground(|x, _| x / 4.0);
    let loose = Plant::new([8.0, 0.0]).with_align(1.0).with_scale([1.0, 2.0, 3.0]);
    let pinned = loose.pinned_on(&terrain).unwrap();
    let before = loose.instance(1, &terrain, [0.0; 3]).unwrap();
    assert_eq!((before.position, before.scales(), before.id), ([8.0, 2.0, 0.0], [1.0, 2.0, 3.0], 1));

    let brush = Brush::new([8.0, 0.0], 10.0);
    terrain.sculpt(&brush, 3.0).unwrap();
    assert_eq!(loose.instance(1, &terrain, [0.0; 3]).unwrap().position[1], 5.0);
    assert_eq!(pinned.instance(1, &terrain, [0.0; 3]), Some(before));

    terrain.punch_holes(&brush).unwrap();
    assert_eq!(loose.instance(1, &terrain, [0.0; 3]), None);
    assert_eq!(pinned.instance(1, &terrain, [0.0; 3]), Some(before));
    assert_eq!(Plant::new([500.0, 0.0]).instance(1, &terrain, [0.0; 3]), None);
}

#[test]
fn ranks_are_spread_evenly_over_ids() {
    let (terrain, plant) = (ground(|_, _| 0.0), Plant::pinned([0.0; 3]));
    let low = (0..10_000).filter(|&id| plant.instance(id, &terrain, [0.0; 3]).unwrap().rank < 64).count();
    assert!(low.abs_diff(2500) < 175, "four deviations; {low}");
}

#[test]
fn a_brush_turns_its_plants_within_its_range_of_yaws() {
    let mut placement = sward_scatter::PlacementSettings::default();
    placement.yaw = Some([60.0, 90.0]);
    let level = ground(|_, _| 0.0);
    for x in (0..50).map(f64::from) {
        let plant = sward_foliage::FoliageBrush::new([x, 0.0], 1.0, &placement).single();
        let heading = Quat::from_array(plant.instance(0, &level, [0.0; 3]).unwrap().quaternion()) * Vec3::X;
        assert!((59.99..90.01).contains(&(-heading.z).atan2(heading.x).to_degrees()), "{heading}");
    }
}
