use std::path::PathBuf;

use sward_scene::{Scene, Starter};

use crate::support::*;

fn start(folder: &Folder, heightmap: PathBuf, layers: &[&str]) -> Scene {
    let mut starter = Starter::new(heightmap);
    starter.layers = layers.iter().map(|name| folder.path(name)).collect();
    folder.load(starter.text(folder.path("")).unwrap())
}

#[test]
fn every_image_starts_a_scene_that_grows_plants() {
    let folder = Folder::new();
    for entry in std::fs::read_dir(image_fixture("images")).unwrap() {
        let path = entry.unwrap().path();
        let scene = start(&folder, path.clone(), &[path.to_str().unwrap()]);
        assert!(scene.world.estimate(None).unwrap().iter().sum::<f64>() > 0.0, "{}", path.display());
    }
}

#[test]
fn each_channel_that_holds_anything_is_a_layer() {
    let folder = Folder::new();
    image::RgbaImage::from_fn(9, 9, |x, y| [x as u8, 0, y as u8, 255].into())
        .save(folder.path("My Splat.png"))
        .unwrap();
    image::RgbaImage::from_fn(9, 9, |x, _| [255, 255, 255, x as u8].into())
        .save(folder.path("alpha.png"))
        .unwrap();
    image::RgbImage::from_fn(9, 9, |x, _| [x as u8; 3].into()).save(folder.path("grey.png")).unwrap();
    let scene =
        start(&folder, folder.path("height.png"), &["My Splat.png", "alpha.png", "grey.png", "grey.png"]);
    let layers = &scene.world.terrain().layout().settings().layers;
    assert_eq!(*layers, ["my_splat_r", "my_splat_b", "alpha", "grey", "grey_2"]);
    assert_eq!(layer(&scene, "alpha"), layer(&scene, "grey"));
    insta::assert_snapshot!(folder.text("scene.toml"));
}

#[test]
fn the_spacing_of_a_geotiff_is_in_metres_whatever_its_units() {
    // At 60°, a degree is 55,800 m of longitude and 111,412 m of latitude.
    for (name, expected) in [("utm-sparse", [30.0, 25.0]), ("feet", [3.048; 2]), ("degrees", [15.5, 30.948])]
    {
        let scene = start(&Folder::new(), image_fixture(&format!("images/geo-{name}.tif")), &[]);
        let spacing = scene.world.terrain().layout().settings().spacing;
        assert!((0..2).all(|axis| (spacing[axis] - expected[axis]).abs() < 0.005), "{name}: {spacing:?}");
    }
}

#[test]
fn each_channel_of_an_interleaved_file_is_a_layer() {
    let folder = Folder::new();
    for (channels, last) in [(3, "splat_b"), (4, "splat_a")] {
        let pixel = |x, y| Vec::from_iter((0..channels).map(|channel| byte(x, y, channel)));
        folder.write("splat.raw", grid([WIDTH, HEIGHT], pixel).concat());
        let scene = start(&folder, folder.path("height.png"), &["splat.raw"]);
        assert_eq!(layer(&scene, last), grid([WIDTH, HEIGHT], |x, y| byte(x, y, channels - 1)));
    }
}
