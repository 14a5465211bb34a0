//! No plant changes at once.

use glam::DVec3;
use image::RgbaImage;
use sward_mesh::{Builtin, Material};
use sward_render::CROSS_FADE;

use crate::support::*;

/// The sum of all the differences between two pictures.
fn change(a: &RgbaImage, b: &RgbaImage) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum()
}

/// The largest change in a step of half a metre back from a plant, as a share of the whole plant. The rays are parallel, so
/// that only its level can change the picture.
fn largest_step(host: &mut Host, middle: DVec3, radius: f64) -> f64 {
    let pictures =
        (0..=80).map(|step| host.draw(&from_afar(middle, DVec3::X, 20.0 + f64::from(step) / 2.0, radius)));
    let pictures: Vec<RgbaImage> = pictures.collect();
    let steps = pictures.windows(2).map(|pair| change(&pair[0], &pair[1]));
    steps.fold(0.0, f64::max) / change(&pictures[0], &RgbaImage::new(SIZE, SIZE))
}

#[test]
fn a_walk_through_every_level_changes_a_plant_only_little_by_little() {
    let Some(gpu) = gpu() else { return };
    let mut variety = variety(Builtin::Tree, 1.0, None);
    (variety.lod, variety.impostor) = (vec![25.0, 35.0], Some(45.0));
    let (batches, root) = alone(variety);
    let mut host = Host::new(&gpu, target(), &lods(Builtin::Tree), &batches);
    (host.environment.fog_density, host.environment.wind) = (0.0, [0.0; 2]);
    let middle = root + DVec3::Y * 5.0;
    let sudden = largest_step(&mut host, middle, 14.0);
    host.list.set_cross_fade(CROSS_FADE);
    let by_cpu = largest_step(&mut host, middle, 14.0);
    let by_gpu = largest_step(&mut host.on_gpu(), middle, 14.0);
    // The shortest fade takes 5 m, or ten steps.
    assert!(sudden > 0.2 && by_cpu.max(by_gpu) < sudden / 7.0, "{sudden}, {by_cpu}, {by_gpu}");
}

#[test]
fn at_every_pixel_a_plant_shows_exactly_one_of_its_levels_even_where_three_fades_overlap() {
    let Some(gpu) = gpu() else { return };
    let mut variety = variety(Builtin::Tree, 1.0, None);
    (variety.lod, variety.placement.random_yaw) = (vec![20.0, 21.0], false);
    let (batches, root) = alone(variety);
    let meshes = [0, 1, 2].map(|lod| {
        let mut material = Material::default();
        material.base_color = [0, 1, 2, lod].map(|channel| f32::from(channel == lod));
        card(0.0, material)
    });
    let mut host = plain_host(&gpu, meshes[0].clone(), &batches).on_gpu();
    host.renderer.set_meshes("plant", &meshes).unwrap();
    for distance in [19.0, 20.5, 22.0, 23.5, 24.5, 26.0] {
        let picture = host.draw(&from_afar(root, DVec3::Y, distance, 0.9));
        assert_eq!(covered(&picture), (SIZE * SIZE) as usize);
        let [second, third] =
            [20.0, 21.0].map(|start: f64| ((distance - start) / (0.2 * start)).clamp(0.0, 1.0));
        for (lod, expected) in [1.0 - second, second - third, third].into_iter().enumerate() {
            let share =
                picture.pixels().filter(|pixel| pixel[lod] > 0).count() as f64 / f64::from(SIZE * SIZE);
            assert!((share - expected).abs() < 0.01, "LOD {lod} has {share} at {distance} m");
        }
    }
}

#[test]
fn no_plant_of_a_meadow_comes_or_goes_at_once() {
    let Some(gpu) = gpu() else { return };
    let mut variety = variety(Builtin::Shrub, 0.1, Some([16.0, 32.0]));
    (variety.lod, variety.impostor) = (vec![8.0, 12.0], Some(16.0));
    let mut host =
        Host::new(&gpu, multisampled(), &lods(Builtin::Shrub), &bake(&world([0.0; 3], 8, variety))).on_gpu();
    (host.environment.fog_density, host.environment.wind) = (0.0, [0.0; 2]);
    // The meadow stays where it is in the picture, and each plant is about 12 pixels wide.
    let pictures =
        (0..=140).map(|step| host.draw(&from_afar(DVec3::ZERO, DVec3::Y, 4.0 + f64::from(step) / 5.0, 8.0)));
    let pictures: Vec<RgbaImage> = pictures.collect();
    assert!(covered(&pictures[0]) > 1500 && covered(&pictures[140]) == 0);
    let squares = |picture: &RgbaImage| image::imageops::thumbnail(picture, SIZE / 8, SIZE / 8);
    for (step, pair) in pictures.windows(2).enumerate() {
        // A plant that came at once would fill such a square.
        assert_eq!(differing(&squares(&pair[0]), &squares(&pair[1]), 40), [[0; 2]; 0], "in step {step}");
    }
}
