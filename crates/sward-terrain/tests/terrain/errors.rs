use sward_terrain::{Brush, Layout, Rect, Terrain, TerrainError, TerrainSettings, Tile};

use crate::small_tiles;

fn messages(errors: impl IntoIterator<Item = TerrainError>) -> String {
    errors.into_iter().map(|error| format!("{:?}: {error}\n", error.field())).collect()
}

#[test]
fn bad_settings_name_their_field_and_value() {
    let edits: [fn(&mut TerrainSettings); 11] = [
        |settings| settings.origin[1] = f64::NAN,
        |settings| settings.spacing[0] = 0.0,
        |settings| settings.spacing[1] = f64::INFINITY,
        |settings| settings.height_range = [5.0, 5.0],
        |settings| settings.height_range = [0.0, 1e30],
        |settings| settings.component_quads = 511,
        |settings| settings.tile_components = 0,
        |settings| settings.detail = 3,
        |settings| settings.layers = vec!["lush".into(); 2],
        |settings| settings.layers = vec![String::new()],
        |settings| settings.layers = (0..257).map(|layer| layer.to_string()).collect(),
    ];
    let errors = edits.map(|edit| {
        let mut settings = TerrainSettings::default();
        edit(&mut settings);
        Layout::new(settings).unwrap_err()
    });
    insta::assert_snapshot!(messages(errors));
}

#[test]
fn bad_arguments_are_named_and_change_nothing() {
    let (layout, rect) = (small_tiles(|_| ()), Rect::new([0, 0], [2, 2]));
    let mut terrain = Terrain::flat(layout.clone(), rect, 0.0).unwrap();
    let before = terrain.clone();
    let other = Terrain::flat(small_tiles(|settings| settings.detail = 2), rect, 0.0).unwrap();
    let brush = Brush::new([1.0, 1.0], 5.0);
    let errors = [
        Terrain::flat(layout.clone(), rect, 300.0).unwrap_err(),
        Terrain::flat(layout.clone(), Rect::EMPTY, 0.0).unwrap_err(),
        Terrain::flat(layout.clone(), Rect::ALL, 0.0).unwrap_err(),
        Terrain::flat(layout.clone(), Rect::new([0, 0], [60_000; 2]), 0.0).unwrap_err(),
        Terrain::from_heights(layout.clone(), rect, &[0; 4]).unwrap_err(),
        Tile::new(&layout, Rect::new([13, 0], [15, 1]), &[0; 6]).unwrap_err(),
        terrain.read_heights(Rect::ALL).unwrap_err(),
        terrain.write_heights(Rect::new([2, 0], [0, 2]), &[]).unwrap_err(),
        terrain.write_layer(2, rect, &[0; 9]).unwrap_err(),
        terrain.write_holes(rect, &[true; 4]).unwrap_err(),
        terrain.paint(0, &brush, 255.0).unwrap_err(),
        terrain.paint(0, &brush.with_falloff(2.0), 1.0).unwrap_err(),
        terrain.sculpt(&brush, f64::NAN).unwrap_err(),
        terrain.sculpt(&Brush::new([f64::NAN, 0.0], 1.0), 1.0).unwrap_err(),
        terrain.punch_holes(&Brush::new([0.0; 2], -1.0)).unwrap_err(),
        terrain.insert_tile(other.get_tile([0, 0]).unwrap().clone()).unwrap_err(),
        terrain.restore(&other).unwrap_err(),
    ];
    insta::assert_snapshot!(messages(errors));
    assert!(terrain.restore(&before).unwrap().is_empty());
}

#[test]
fn coordinates_past_the_limit_are_errors_and_never_overflow() {
    let layout = small_tiles(|settings| settings.detail = 4);
    let mut terrain = Terrain::empty(layout.clone());
    for first in [i32::MIN, -Rect::LIMIT - 1, Rect::LIMIT, i32::MAX - 1] {
        let rect = Rect::new([first; 2], [first + 1; 2]);
        assert!(
            Terrain::flat(layout.clone(), rect, 0.0).is_err() && Tile::new(&layout, rect, &[0; 4]).is_err()
        );
        assert!(
            terrain.write_layer(0, rect, &[0; 25]).is_err() && terrain.write_holes(rect, &[true; 4]).is_err()
        );
        assert!(terrain.read_layer(0, rect).is_err() && terrain.read_holes(rect).is_err());
        assert!(layout.tile_rect([first; 2]).is_empty() && layout.component_rect([first; 2]).is_empty());
        assert_eq!(layout.tiles_in(rect).count(), 0);
        assert!(terrain.remove_tile([first; 2]).is_empty());
    }
    assert_eq!(Rect::ALL.grown(i32::MAX).size(), [u32::MAX; 2]);
}

#[test]
fn the_far_corners_can_be_edited_with_one_vast_brush() {
    let layout = small_tiles(|settings| settings.detail = 4);
    let mut terrain = Terrain::empty(layout.clone());
    let corners = [-Rect::LIMIT, Rect::LIMIT - 1].map(|first| Rect::new([first; 2], [first + 1; 2]));
    for corner in corners {
        terrain.insert_tile(Tile::new(&layout, corner, &[0; 4]).unwrap()).unwrap();
    }
    let brush = Brush::new([0.0; 2], f64::MAX);
    assert_eq!(terrain.paint(0, &brush, 1.0).unwrap().quads(), Rect::ALL);
    assert!(terrain.sculpt(&brush, f64::MAX).unwrap().clamped());
    for corner in corners {
        assert_eq!(terrain.read_layer(0, corner).unwrap(), [255; 25]);
        let [x, z] = layout.sample_position(corner.max);
        assert_eq!(terrain.height_at(x, z), Some(256.0));
    }
}
