//! What is submitted, against brute force.

use glam::{DMat4, DVec3, Mat4, Vec2, Vec3};
use sward_mesh::Builtin;
use sward_runtime::{Batch, Instance, View, frustum_planes};

use crate::support::*;

const EYES: [[f64; 3]; 3] = [[0.0, 1.7, 0.0], [13.3, 1.7, -7.1], [-19.0, 1.7, 11.6]];

/// Level directions, `step` degrees apart.
fn headings(step: usize) -> impl Iterator<Item = DVec3> {
    (0..360).step_by(step).map(|yaw| DVec3::X.rotate_y(f64::from(yaw).to_radians()))
}

/// Each plant's root, from the eye.
fn plants(batches: &[Batch], eye: [f64; 3]) -> impl Iterator<Item = (DVec3, &Instance)> {
    batches.iter().flat_map(move |batch| {
        batch
            .instances()
            .iter()
            .map(move |instance| (DVec3::from(batch.position(instance)) - DVec3::from(eye), instance))
    })
}

fn in_frustum(point: DVec3, forward: DVec3) -> bool {
    point.dot(forward) >= point.dot(forward.cross(DVec3::Y)).abs().max(point.y.abs())
}

#[test]
fn culling_changes_no_pixel_even_in_a_gale() {
    let Some(gpu) = gpu() else { return };
    for (plant, density, reach, lod) in
        [(Builtin::Tuft, 4.0, 24, [4.0, 9.0]), (Builtin::Tree, 0.02, 70, [20.0, 40.0])]
    {
        let mut variety = variety(plant, density, Some([lod[1] * 1.5, lod[1] * 2.5]));
        variety.lod = lod.into();
        let mut host = Host::new(&gpu, target(), &lods(plant), &bake(&world([0.0; 3], reach, variety)));
        host.environment.wind = [2.0, -1.5];
        for forward in headings(77) {
            let mut camera = camera([1.3, 1.7, -0.4], (forward - DVec3::Y * 0.4).into());
            let (culled, few) = (host.draw(&camera), host.count(&camera).instances);
            camera.frustum_culling = false;
            let (whole, all) = (host.draw(&camera), host.count(&camera).instances);
            assert!(covered(&whole) > 1000 && few * 3 < all * 2, "{plant:?}: {few} of {all}");
            assert_eq!(differing(&culled, &whole, 0), Vec::<[u32; 2]>::new(), "{plant:?} towards {forward}");
        }
    }
}

#[test]
fn under_15_percent_of_a_meadow_is_submitted_outside_the_frustum() {
    let Some(gpu) = gpu() else { return };
    let batches = bake(&world([0.0; 3], 110, variety(Builtin::Tuft, 10.0, Some([60.0, 80.0]))));
    let mut host = Host::new(&gpu, target(), &lods(Builtin::Tuft), &batches);
    let (mut worst, mut unseen, mut draws) = (0.0_f64, 0.0_f64, 0);
    for (eye, forward) in EYES.into_iter().flat_map(|eye| headings(15).map(move |forward| (eye, forward))) {
        // The same planes as the renderer's, with its margin for the wind, give the same ranges.
        let camera = camera(eye, forward.into());
        let matrix = Mat4::from_cols_array_2d(&camera.view_projection).as_dmat4();
        let mut planes =
            frustum_planes((matrix * DMat4::from_translation(-DVec3::from(eye))).to_cols_array_2d());
        planes.iter_mut().for_each(|plane| plane[3] += f64::from(Vec2::from(host.environment.wind).length()));
        let (mut submitted, mut outside) = (0, 0);
        for batch in &batches {
            batch.cull(&View::new(&planes, eye), |range, _| {
                let instances = &batch.instances()[range.start as usize..range.end as usize];
                let roots =
                    instances.iter().map(|instance| DVec3::from(batch.position(instance)) - DVec3::from(eye));
                submitted += instances.len();
                outside += roots.filter(|root| !in_frustum(*root, forward)).count();
            });
        }
        assert_eq!(host.count(&camera).instances, submitted);

        let needed = plants(&batches, eye)
            .filter(|(root, instance)| {
                in_frustum(*root, forward) && root.length() < 80.0 - 20.0 * f64::from(instance.rank) / 256.0
            })
            .count();
        assert!(needed > 30_000 && submitted - outside >= needed, "{submitted} for {needed}");
        worst = worst.max(outside as f64 / submitted as f64);
        unseen = unseen.max(1.0 - needed as f64 / submitted as f64);
        draws = draws.max(host.count(&camera).draws);
    }
    eprintln!("at worst {:.1}% of the instances submitted lay outside the frustum", worst * 100.0);
    eprintln!(
        "at worst {:.1}% were either outside it or shrunk to nothing, in {draws} draws",
        unseen * 100.0
    );
    assert!(worst < 0.15);
}

#[test]
fn a_wood_gets_the_finest_lod_at_most_a_fifth_too_often() {
    let Some(gpu) = gpu() else { return };
    let mut variety = variety(Builtin::Tree, 0.02, Some([350.0, 400.0]));
    variety.lod = vec![60.0, 150.0];
    let bounds = variety.bounds;
    let batches = bake(&world([0.0; 3], 430, variety));
    let mut host = Host::new(&gpu, target(), &lods(Builtin::Tree), &batches);
    let mut worst: f64 = 0.0;
    for (eye, forward) in EYES.into_iter().flat_map(|eye| headings(15).map(move |forward| (eye, forward))) {
        // A tree should get the finest LOD if it is near and its box reaches into the frustum.
        let should = plants(&batches, eye)
            .filter(|(root, instance)| {
                let [low, high] =
                    instance.bounds(bounds).map(|corner| Vec3::from(corner) - Vec3::from(instance.position));
                let side = forward.cross(DVec3::Y);
                let reaches = |normal: DVec3| {
                    normal.dot(*root + DVec3::select(normal.cmpge(DVec3::ZERO), high.into(), low.into()))
                        >= 0.0
                };
                root.length() < 60.0
                    && [side, -side, DVec3::Y, -DVec3::Y].iter().all(|&edge| reaches(forward + edge))
            })
            .count();
        let finest = host.count(&camera(eye, forward.into())).instances_by_lod[0];
        assert!(should > 40 && finest >= should, "{finest} for {should}");
        worst = worst.max(finest as f64 / should as f64);
    }
    eprintln!("at worst {worst:.2} times as many trees got the finest LOD as should");
    assert!(worst <= 1.2);
}
