//! Files made by other people, against the facts that are published with them.

use sward_scene::Scene;

use crate::support::*;

fn load(name: &str) -> Option<Scene> {
    real_data(name).map(|folder| Scene::load(folder.join("scene.toml")).unwrap())
}

fn extremes(scene: &Scene) -> [u16; 2] {
    let heights = heights(scene);
    [*heights.iter().min().unwrap(), *heights.iter().max().unwrap()]
}

#[track_caller]
fn assert_mean(scene: &Scene, name: &str, expected: f64) {
    let weights = layer(scene, name);
    let mean = weights.iter().map(|&weight| f64::from(weight)).sum::<f64>() / weights.len() as f64;
    // Resampling moves a mean a little.
    assert!((mean - expected).abs() < 0.05, "{name}: {mean}");
}

#[test]
fn stride_keeps_16_bits_and_its_empty_alpha_darkens_nothing() {
    let Some(scene) = load("stride") else { return };
    assert_eq!((heights(&scene).len(), extremes(&scene)), (512 * 512, [26982, 61279]));
    assert_eq!(scene.world.terrain().layout().settings().detail, 2);
    for (name, mean) in [("lush", 209.07), ("dry", 40.41), ("dirt", 4.71)] {
        assert_mean(&scene, name, mean);
    }
    assert_eq!(scene.notes, [""; 0]);
}

#[test]
fn gameplay_has_its_heights_and_the_weight_in_its_alpha() {
    let Some(scene) = load("gameplay") else { return };
    assert_eq!((heights(&scene).len(), extremes(&scene)), (256 * 256, [4500, 48308]));
    assert_mean(&scene, "soil", 232.74);
    assert_eq!(scene.notes, [""; 0]);
}

#[test]
fn srtm_holds_metres_and_has_no_voids() {
    let Some(scene) = load("srtm") else { return };
    let [low, high] = extremes(&scene).map(|height| scene.world.terrain().layout().height_to_metres(height));
    assert!((low - 115.0).abs() < 0.03 && (high - 1908.0).abs() < 0.03, "{low} to {high}");
    assert_eq!(holes(&scene), vec![false; 1200 * 1200]);
    assert_eq!(scene.notes, [""; 0]);
}

#[test]
fn every_pngsuite_file_loads_with_its_stored_values() {
    let Some(suite) = real_data("pngsuite") else { return };
    let folder = Folder::new();
    let paths = std::fs::read_dir(suite).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "png")).collect();
    assert!(paths.len() > 50);
    for path in paths {
        let (file, expected) = (quoted(&path), image::open(&path).unwrap());
        let has_alpha = expected.color().has_alpha();
        let expected = expected.into_rgba16();
        folder.load(over(&file));
        for (index, channel) in ["r", "g", "b", "a"].into_iter().enumerate() {
            let scene = folder.try_load(over(&format!("{{ file = {file}, channel = '{channel}' }}")));
            if index == 3 && !has_alpha {
                assert_mentions(&scene.unwrap_err(), "no channel \"a\"");
            } else {
                let expected: Vec<u16> = expected.pixels().map(|pixel| pixel[index]).collect();
                assert!(heights(&scene.unwrap()) == expected, "{channel} of {file}");
            }
        }
    }
}

#[test]
fn kenney_grass_has_its_texture_from_a_relative_path() {
    let Some(path) = real_data("kenney/grass.glb") else { return };
    let scene = Folder::new().load(format!("{TERRAIN}{GRASS}mesh = {}", quoted(&path)));
    let mesh = &scene.meshes["tuft"][0];
    let [part] = mesh.parts() else { panic!("{} parts", mesh.parts().len()) };
    assert_eq!((part.vertices().len(), part.indices().len()), (144, 216));
    // The file's own accessor bounds.
    assert_eq!(mesh.bounds(), [[-0.2554913, 0.0, -0.26778147], [0.2554913, 0.30926052, 0.26778147]]);
    assert_eq!(scene.world.flora().grass[0].varieties[0].bounds, mesh.bounds());
    assert!(part.material().double_sided && part.material().texture.is_some());
    assert!(scene.files().iter().any(|file| file.ends_with("Textures/colormap.png")));
}
