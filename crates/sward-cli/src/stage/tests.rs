use glam::DVec3;
use image::RgbaImage;
use sward_runtime::{Adapters, Brush, Flora, Gpu, Layout, Rect, Terrain, TerrainSettings, World};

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
    World::new(terrain.unwrap(), Flora::default()).unwrap()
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
