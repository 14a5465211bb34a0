use std::sync::Arc;

use glam::{DVec3, Vec3};
use image::{Rgba, RgbaImage};
use sward_files::{Palette, Scene};
use sward_mesh::{Builtin, Mesh, srgb_to_linear};
use sward_runtime::{
    Adapters, Brush, Exclusion, Flora, Gpu, GrassType, Layout, Rect, Runtime, RuntimeSettings, Shape,
    Terrain, TerrainSettings, Variety, World,
};

use super::{Quality, Shot, Stage};

const SIZE: u32 = 96;
/// From here a metre of ground is a pixel.
const ABOVE: Shot = Shot { eye: DVec3::new(0.0, 115.88, 0.0), look_at: DVec3::ZERO };

fn stage() -> Option<Stage> {
    let gpu = Gpu::request(Adapters::Any).inspect_err(|error| {
        assert!(std::env::var_os("CI").is_none(), "CI needs an adapter: {error}");
        eprintln!("skipped: {error}");
    });
    Some(Stage::new(&gpu.ok()?, Quality { samples: 1, shadow_size: None }).unwrap())
}

fn level_world() -> World {
    let mut settings = TerrainSettings::default();
    (settings.height_range, settings.layers) = ([0.0, 64.0], vec!["grass".into()]);
    let terrain = Terrain::flat(Layout::new(settings).unwrap(), Rect::new([-150; 2], [150; 2]), 0.0);
    World::new(terrain.unwrap(), Flora::default().with_grass(GrassType::new("meadow").with_layer("grass")))
        .unwrap()
}

fn picture(stage: &mut Stage, world: &World, shot: &Shot) -> RgbaImage {
    stage.draw(world, shot, [SIZE; 2]);
    stage.read().unwrap()
}

#[test]
fn edits_show_only_around_the_brush_and_as_a_fresh_stage_would_draw_them() {
    let (Some(mut kept), Some(mut fresh)) = (stage(), stage()) else { return };
    let mut world = level_world();
    let before = picture(&mut kept, &world, &ABOVE);
    let snapshot = world.terrain().clone();

    // The brush lies across the edges of patches.
    let brush = Brush::new([-20.0, -21.0], 9.0);
    world.edit_terrain(|terrain| terrain.paint(0, &brush, 1.0)).unwrap();
    world.edit_terrain(|terrain| terrain.sculpt(&brush, 3.0)).unwrap();
    world.edit_terrain(|terrain| terrain.punch_holes(&Brush::new(brush.center, 2.0))).unwrap();
    let after = picture(&mut kept, &world, &ABOVE);
    assert!(after == picture(&mut fresh, &world, &ABOVE));
    let changed: Vec<f32> = (before.enumerate_pixels().zip(after.pixels()))
        .filter(|((.., a), b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 2))
        .map(|((x, y, _), _)| (x as f32 - 27.5).hypot(y as f32 - 26.5))
        .collect();
    assert!(changed.len() > 150 && changed.iter().all(|&metres| metres < 12.0), "{changed:?}");

    world.edit_terrain(|terrain| terrain.restore(&snapshot)).unwrap();
    assert!(picture(&mut kept, &world, &ABOVE) == before);
}

#[test]
fn no_sky_shows_between_patches_of_rough_ground() {
    let Some(mut stage) = stage() else { return };
    let mut world = level_world();
    for at in super::places::probes([[-150.0; 2].into(), [150.0; 2].into()], 900) {
        world.edit_terrain(|terrain| terrain.sculpt(&Brush::new(at.into(), 4.0), 3.0)).unwrap();
    }
    stage.environment.fog_color = [0.0, 0.0, 1.0];
    for height in [8.0, 20.0, 45.0] {
        let eye = DVec3::new(-40.0, height, -35.0);
        let picture = picture(&mut stage, &world, &Shot { eye, look_at: eye + DVec3::new(1.0, -1.2, 0.8) });
        assert!(picture.pixels().all(|pixel| pixel[2] < 200), "from {height} m");
    }
}

/// Level ground of one colour, on which tufts thin from 30 m and are gone at 50 m.
fn meadow(ground: [f32; 3], tuft: impl FnOnce(&mut Variety)) -> Scene {
    let meshes: Vec<_> = (0..Builtin::LODS).map(|lod| Arc::new(Builtin::Tuft.mesh(lod))).collect();
    let mut variety = Variety::new("tuft").with_bounds(Mesh::bounds_around(&meshes)).with_cull(30.0, 50.0);
    variety.lod = vec![6.0, 12.0];
    tuft(&mut variety);
    let mut world = level_world();
    world
        .edit_terrain(|terrain| terrain.paint(0, &Brush::new([0.0; 2], 400.0).with_falloff(0.0), 1.0))
        .unwrap();
    world
        .set_flora(
            Flora::new(1).with_grass(GrassType::new("meadow").with_layer("grass").with_variety(variety)),
        )
        .unwrap();
    let mut scene = Scene::new(world, [("tuft".into(), meshes)].into());
    scene.colors.layers.insert("grass".into(), ground);
    scene
}

fn show(stage: &mut Stage, scene: &Scene, eye: DVec3) {
    stage.set_scene(scene).unwrap();
    stage.environment.fog_density = 0.0;
    stage.plants.clear();
    let mut runtime = Runtime::new(scene.world.clone(), RuntimeSettings::default()).unwrap();
    runtime.flush(&[eye.into()]).unwrap().for_each(|event| stage.plants.apply(&event));
}

fn mean_color(picture: &RgbaImage) -> Vec3 {
    let linear = |pixel: &Rgba<u8>| {
        Vec3::from([0, 1, 2].map(|channel| srgb_to_linear(f32::from(pixel[channel]) / 255.0)))
    };
    picture.pixels().map(linear).sum::<Vec3>() / (picture.width() * picture.height()) as f32
}

/// The mean colour of the same 6 m around the origin from farther and farther along one line, which rises by `elevation`
/// degrees. The plants are whole at the first distance, and gone at the last two.
fn colors_across_the_edge(stage: &mut Stage, scene: &Scene, elevation: f64) -> [Vec3; 6] {
    let (up, level) = elevation.to_radians().sin_cos();
    show(stage, scene, DVec3::ZERO);
    [20.0, 32.0, 40.0, 47.0, 54.0, 90.0].map(|distance: f64| {
        stage.field_of_view = 2.0 * (3.0 * up / distance).atan().to_degrees();
        let shot = Shot { eye: DVec3::new(0.6 * level, up, 0.8 * level) * distance, look_at: DVec3::ZERO };
        stage.draw(&scene.world, &shot, [(48.0 / up) as u32, 48]);
        mean_color(&stage.read().unwrap())
    })
}

#[test]
fn the_ground_beyond_the_grass_has_the_colour_of_the_grass() {
    let Some(mut stage) = stage() else { return };
    const GREEN: [f32; 3] = [0.08, 0.25, 0.04];
    const BROWN: Option<[f32; 3]> = Some([2.6, 0.8, 1.2]);
    let cases = [
        ("green on brown", [0.25, 0.15, 0.08], None, 12.0, 0.0),
        ("brown on green", GREEN, BROWN, 12.0, 0.0),
        ("thin brown on green", GREEN, BROWN, 2.0, 0.0),
        ("tinted brown on green", GREEN, BROWN, 12.0, 0.5),
    ];
    for (name, ground, color, density, ground_tint) in cases {
        let scene = meadow(ground, |tuft| {
            (tuft.color, tuft.placement.density, tuft.ground_tint) = (color, density, ground_tint)
        });
        for elevation in [4.0, 15.0, 50.0] {
            let colors = colors_across_the_edge(&mut stage, &scene, elevation);
            let errors = colors.map(|color| (color / colors[0] - 1.0).abs().max_element());
            assert!(errors.iter().all(|&error| error < 0.1), "{name} from {elevation}°: {colors:?}");
        }
    }
}

#[test]
fn faded_grass_does_not_colour_the_ground_where_it_is_hidden_or_kept_out() {
    let Some(mut stage) = stage() else { return };
    let mut scene = meadow([0.0, 0.0, 0.3], |tuft| tuft.placement.density = 100.0);
    stage.set_scene(&scene).unwrap();
    let is_green = |picture: &RgbaImage, x: u32| picture[(x, 48)][1] > picture[(x, 48)][2];
    let greens = |stage: &mut Stage, scene: &Scene| {
        let picture = picture(stage, &scene.world, &ABOVE);
        [18, 48, 78].map(|x| is_green(&picture, x))
    };
    assert_eq!(greens(&mut stage, &scene), [true; 3]);

    let circle = Exclusion::new(Shape::Circle { center: [-30.0, 0.0], radius: 8.0 }, 0.0).unwrap();
    scene.world.add_exclusion(circle, &[]).unwrap();
    assert_eq!(greens(&mut stage, &scene), [false, true, true]);

    let mut flora = scene.world.flora().clone();
    flora.grass[0].varieties[0].placement.altitude.max = 1.0;
    scene.world.set_flora(flora).unwrap();
    scene.world.edit_terrain(|terrain| terrain.sculpt(&Brush::new([30.0, 0.0], 12.0), 3.0)).unwrap();
    assert_eq!(greens(&mut stage, &scene), [false, true, false]);

    stage.hidden.insert("tuft".into());
    assert_eq!(greens(&mut stage, &scene), [false; 3]);
}

#[test]
fn a_layers_name_gives_no_colour_and_an_unused_layer_changes_nothing() {
    let color = |layers: [&str; 2]| {
        let mut settings = TerrainSettings::default();
        settings.layers = layers.map(String::from).into();
        let mut terrain =
            Terrain::flat(Layout::new(settings).unwrap(), Rect::new([0; 2], [4; 2]), 0.0).unwrap();
        for (layer, _) in layers.iter().enumerate().filter(|(_, name)| **name != "unpainted") {
            terrain.write_layer(layer, Rect::new([0; 2], [4; 2]), &[255; 25]).unwrap();
        }
        let world =
            World::new(terrain, Flora::new(0).with_grass(GrassType::new("a").with_layer(layers[0]))).unwrap();
        Palette::new(&world, &Default::default()).color(world.terrain(), [2.0; 2], 1.0)
    };
    for layers in
        [["broadleaf", "unpainted"], ["thousand", "unpainted"], ["grass", "snow"], ["grass", "flow"]]
    {
        assert_eq!(color(layers), color(["grass", "unpainted"]), "{layers:?}");
    }
}

#[test]
#[cfg(feature = "viewer")]
fn an_overlay_lies_on_its_rectangle() {
    let Some(mut stage) = stage() else { return };
    let world = level_world();
    let before = picture(&mut stage, &world, &ABOVE);
    let area = [[-40.0, -10.0].into(), [0.0, 30.0].into()];
    stage.set_overlay(Some(&super::Overlay {
        area,
        size: [2, 2],
        values: &[255, 0, 255, 0],
        color: [0.0, 0.0, 1.0, 1.0],
    }));
    let after = picture(&mut stage, &world, &ABOVE);
    assert!(after[(9, 58)][2] > 200 && after[(9, 58)][2] > after[(40, 58)][2]);
    assert!([(6, 58), (50, 58), (9, 36), (9, 80)].iter().all(|&outside| after[outside] == before[outside]));
    stage.set_overlay(None);
    assert!(picture(&mut stage, &world, &ABOVE) == before);
}
