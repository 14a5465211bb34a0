//! How plants stand on the ground.

use crate::field::*;
use glam::{DVec3, Vec3};
use sward_scatter::*;

#[test]
fn plants_stand_on_the_surface_inside_the_terrain_and_outside_holes() {
    for surface in [Surface::Bilinear, Surface::Triangles, Surface::TrianglesFlipped] {
        // Windows of 8 and of 16 samples, and gathers.
        for (sampler, density) in SAMPLERS.into_iter().zip([20.0, 3.0, 0.3]) {
            let mut field = Field::rough([-45, -33], [70, 41], 2);
            (field.surface, field.spacing, field.origin, field.component) =
                (surface, [0.8, 1.25], [-3.3, 12.0, 100.1], 31);
            let plants = field.grow(&settings(sampler, density));
            assert!(plants.len() > 1000 && !field.holes.is_empty());
            for plant in plants {
                let (at, quad) =
                    (field.in_quads(plant.xz()), field.in_quads(plant.xz()).floor().as_ivec2().to_array());
                assert!(
                    (0..2).all(|k| (field.min[k]..field.max[k]).contains(&quad[k]))
                        && !field.holes.contains(&quad)
                );
                assert!((plant.at.y - field.height_at(plant.xz())).abs() < 1e-4, "{plant:?}");
                let (x, z) = (at.x - at.x.floor(), at.y - at.y.floor());
                if surface == Surface::Bilinear || (x - z).abs().min((x + z - 1.0).abs()) > 1e-4 {
                    assert!(plant.up().distance(field.normal_at(plant.xz())) < 2e-4, "{plant:?}");
                }
            }
        }
    }
}

fn cone() -> Field {
    Field::flat([-30, -30], [30, 30]).with_heights(|x, z| 95.0 - 0.05 * f64::from(x * x + z * z))
}

#[test]
fn alignment_leans_by_its_share_of_the_slope_whichever_way_that_faces() {
    let field = cone();
    for align in [0.0, 0.25, 0.5, 0.9, 1.0] {
        let mut settings = settings(Sampler::Grid, 2.0);
        settings.align = align;
        for plant in field.grow(&settings) {
            let whole = glam::DQuat::from_rotation_arc(DVec3::Y, field.normal_at(plant.xz()));
            let expected =
                glam::DQuat::from_scaled_axis(whole.to_scaled_axis() * f64::from(align)) * DVec3::Y;
            assert!(plant.up().distance(expected) < 2e-4, "{align}: {plant:?}");
        }
    }
}

#[test]
fn without_yaw_the_rotation_is_the_shortest_turn_to_the_normal() {
    let (field, mut settings) = (cone(), settings(Sampler::Grid, 1.0));
    settings.random_yaw = false;
    for plant in field.grow(&settings) {
        let expected = glam::DQuat::from_rotation_arc(DVec3::Y, field.normal_at(plant.xz()));
        assert!(plant.rotation().abs_diff_eq(expected, 1e-4));
    }
}

#[test]
fn random_tilt_is_even_in_angle_and_direction_up_to_its_limit() {
    let (field, mut settings) = (cone(), settings(Sampler::Grid, 10.0));
    for limit in [15.0, 180.0] {
        settings.random_tilt = limit;
        let plants = field.grow(&settings);
        let tilts: Vec<f64> =
            plants.iter().map(|p| p.up().angle_between(field.normal_at(p.xz())).to_degrees()).collect();
        assert!(tilts.iter().all(|&tilt| tilt < f64::from(limit) + 0.02));
        assert_binomial(
            tilts.iter().filter(|&&tilt| tilt < f64::from(limit) / 3.0).count(),
            plants.len(),
            1.0 / 3.0,
        );
    }
    settings.random_yaw = false;
    let plants = Field::square(60).grow(&settings);
    assert_binomial(plants.iter().filter(|p| p.up().x > 0.0 && p.up().z < 0.0).count(), plants.len(), 0.25);
}

#[test]
fn each_kind_of_scale_fills_its_ranges_and_ties_its_axes() {
    let kinds = [
        (Scale::Uniform([0.8, 1.2]), [true, true]),
        (Scale::Upright { xz: [0.8, 1.5], y: [0.6, 1.0] }, [false, true]),
        (Scale::Free { x: [0.001, 0.002], y: [3.0, 9000.0], z: [0.001, 0.002] }, [false, false]),
    ];
    for (scale, tied) in kinds {
        let mut settings = settings(Sampler::Grid, 4.0);
        settings.scale = scale;
        let scales: Vec<_> = Field::square(50).grow(&settings).iter().map(|p| p.instance.scales()).collect();
        for (k, [low, high]) in scale.ranges().into_iter().enumerate() {
            assert!(scales.iter().all(|s| (low..=high).contains(&s[k])));
            assert_binomial(
                scales.iter().filter(|s| s[k] < low + (high - low) * 0.3).count(),
                scales.len(),
                0.3,
            );
        }
        assert_eq!([1, 2].map(|k| scales.iter().all(|s| s[k] == s[0])), tied);
    }
}

#[test]
fn leaves_hold_their_meshes_with_ranks_ascending() {
    let mut wild = busy_settings(Sampler::Halton, 1.0);
    wild.random_tilt = 170.0;
    for settings in [settings(Sampler::Grid, 10.0), busy_settings(Sampler::Poisson, 5.0), wild] {
        let mut seen = 0;
        Field::rough([0, 0], [60, 60], 1).each_section(
            &placement(&settings),
            Obstacles::default(),
            |_, mut rest, leaves| {
                for (bounds, count) in leaves.iter() {
                    let leaf = rest.split_off(..count as usize).unwrap();
                    assert!(count > 0 && leaf.is_sorted_by(|a, b| a.rank < b.rank));
                    for (instance, corner) in
                        leaf.iter().flat_map(|instance| (0..8).map(move |corner| (instance, corner)))
                    {
                        let corner = Vec3::from([0, 1, 2].map(|k| MESH[corner >> k & 1][k]));
                        let turned = glam::Quat::from_array(instance.quaternion())
                            * (corner * Vec3::from(instance.scales()));
                        let inside = |point: Vec3, [min, max]: Bounds| {
                            point.cmpge(min.into()).all() && point.cmple(max.into()).all()
                        };
                        assert!(
                            inside(turned + Vec3::from(instance.position), bounds)
                                && inside(turned, leaves.reach())
                        );
                        seen += 1;
                    }
                }
                assert!(rest.is_empty());
            },
        );
        assert!(seen > 1000);
    }
}

#[test]
fn an_instance_packs_and_unpacks() {
    // A quarter turn about y takes x to -z.
    let instance = Instance::new([1.0, 2.0, 3.0], 0xfffe_0003, [0.0, 5.0, 0.0, 5.0], [2.0, 3.0, 4.0], 9, 8);
    assert_eq!(size_of::<Instance>(), 32);
    let expected = [[0.0, 0.0, 4.0, 1.0], [0.0, 3.0, 0.0, 2.0], [-2.0, 0.0, 0.0, 3.0]];
    assert!(
        instance
            .matrix()
            .as_flattened()
            .iter()
            .zip(expected.as_flattened())
            .all(|(a, b)| (a - b).abs() < 1e-5)
    );
    let [min, max] = instance.bounds([[0.0; 3], [1.0; 3]]).map(Vec3::from);
    assert!(
        min.abs_diff_eq(Vec3::new(1.0, 2.0, 1.0), 1e-5) && max.abs_diff_eq(Vec3::new(5.0, 5.0, 3.0), 1e-5)
    );
    assert_eq!(instance.wide_id([65_520, -16]), 65_539 | (-2i32 as u32 as u64) << 32);
}
