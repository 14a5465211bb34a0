use proptest::collection::vec;
use proptest::prelude::*;
use sward_terrain::{Brush, Change, Rect, Terrain, TerrainError, TerrainSource, Tile, TileState};

use crate::{hash, quads, samples, seeded, small_tiles};

fn level_tile(terrain: &Terrain, index: [i32; 2], height: u16) -> Tile {
    Tile::new(terrain.layout(), terrain.layout().tile_rect(index), &[height; 15 * 15]).unwrap()
}

#[test]
fn a_terrain_is_cut_at_multiples_of_the_tile_size_and_its_last_tiles_are_partial() {
    let terrain = Terrain::flat(small_tiles(|_| ()), Rect::new([-3, 0], [15, 1]), 0.0).unwrap();
    let tiles: Vec<_> =
        terrain.tiles().map(|tile| (tile.index(), tile.rect().min[0], tile.rect().max[0])).collect();
    assert_eq!(tiles, [([-1, 0], -3, 0), ([0, 0], 0, 14), ([1, 0], 14, 15)]);
    let components: Vec<_> = terrain.layout().components_in(terrain.extent().unwrap()).collect();
    assert_eq!(components, [[-1, 0], [0, 0], [1, 0], [2, 0]]);
    assert_eq!(terrain.layout().component_rect([-1, 2]), Rect::new([-7, 14], [0, 21]));
}

#[test]
fn an_edit_copies_only_the_textures_that_it_changes() {
    let extent = Rect::new([0, 0], [28, 14]);
    let mut terrain = Terrain::flat(small_tiles(|_| ()), extent, 0.0).unwrap();
    let before = terrain.clone();
    assert!(terrain.write_layer(1, extent, &[0; 29 * 15]).unwrap().is_empty());
    terrain.paint(0, &Brush::new([5.0, 5.0], 2.0), 1.0).unwrap();

    let [painted, was] = [&terrain, &before].map(|terrain| terrain.get_tile([0, 0]).unwrap());
    assert!(std::ptr::eq(painted.heights(), was.heights()));
    assert!(painted.layer(0).is_some() && painted.layer(1).is_none() && was.layer(0).is_none());
    assert!(terrain.get_tile([1, 0]).unwrap().ptr_eq(before.get_tile([1, 0]).unwrap()));
    assert_eq!(terrain.bytes(), 2 * 2 * 15 * 15 + 15 * 15);
}

#[test]
fn holes_written_by_strips_equal_those_of_a_whole_tile() {
    let layout = small_tiles(|_| ());
    let rect = layout.tile_rect([-1, -1]);
    let flags = |rect| Vec::from_iter(samples(rect, 1).map(|at| hash(1, at) < 4000));
    let whole = Tile::new(&layout, rect, &[0; 225]).unwrap().with_holes(&flags(rect)).unwrap();
    let expected: Vec<_> = quads(rect).map(|quad| whole.is_hole(quad)).collect();
    assert!(expected.contains(&true) && expected.contains(&false));
    // Single rows, strips that share their edge rows, and strips that do not.
    for (rows, step) in [(0, 1), (2, 2), (2, 3)] {
        let mut terrain = Terrain::flat(layout.clone(), rect, 0.0).unwrap();
        for z in (-14..=-rows).step_by(step) {
            let strip = Rect::new([-14, z], [0, z + rows]);
            terrain.write_holes(strip, &flags(strip)).unwrap();
        }
        assert_eq!(terrain.read_holes(rect).unwrap(), expected);
    }
}

#[test]
fn a_replaced_tile_reports_only_what_differs_and_a_seam_is_found() {
    let mut terrain = Terrain::empty(small_tiles(|_| ()));
    for index in [[0, 0], [1, 0]] {
        let tile = level_tile(&terrain, index, 5);
        assert_eq!(terrain.insert_tile(tile.clone()), Ok(Change::everything(tile.rect())));
    }
    assert_eq!(terrain.insert_tile(level_tile(&terrain, [1, 0], 5)), Ok(Change::default()));
    assert_eq!(terrain.validate(), Ok(()));

    let mut weights = [0; 225];
    weights[3 * 15] = 9;
    let change = terrain.insert_tile(level_tile(&terrain, [1, 0], 5).with_layer(1, &weights).unwrap());
    assert_eq!(change, Ok(Change::of_layer(1, Rect::new([14, 2], [15, 4]))));
    assert!(matches!(terrain.validate(), Err(TerrainError::Seam { tiles: [[0, 0], [1, 0]], .. })));
}

#[test]
fn a_terrain_is_a_source_of_its_own_tiles() {
    let mut terrain = Terrain::empty(small_tiles(|_| ()));
    assert_eq!((terrain.extent(), TerrainSource::extent(&terrain)), (None, Some(Rect::EMPTY)));
    let tile = level_tile(&terrain, [-2, 3], 0);
    terrain.insert_tile(tile.clone()).unwrap();
    assert!(matches!(terrain.tile([-2, 3]), TileState::Ready(ready) if ready.ptr_eq(&tile)));
    assert!(matches!(terrain.tile([3, -2]), TileState::Empty));
    assert_eq!(TerrainSource::extent(&terrain), Some(tile.rect()));
}

#[test]
fn quads_under_a_box_cover_it_and_no_more() {
    let layout =
        small_tiles(|settings| (settings.origin, settings.spacing) = ([10.0, 0.0, 20.0], [2.0, 0.5]));
    assert_eq!(layout.quads_under([9.0, 20.0], [14.0, 21.1]), Rect::new([-1, 0], [2, 3]));
    assert_eq!(layout.quads_under([12.0, 20.2], [12.0, 20.2]), Rect::new([1, 0], [2, 1]));
    assert_eq!(layout.quads_under([f64::NEG_INFINITY; 2], [f64::MAX; 2]), Rect::ALL);
    assert!(layout.quads_under([f64::NAN, 0.0], [1.0; 2]).is_empty());
    assert!(layout.quads_under([1.0; 2], [0.0; 2]).is_empty());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn sparse_tiles_are_found_and_bounded_as_by_a_full_search(
        steps in vec((any::<bool>(), [-3..3, -3..3]), 0..40),
        min in [-60..60, -60..60],
        max in [-60..60, -60..60],
    ) {
        let mut terrain = Terrain::empty(small_tiles(|_| ()));
        let mut present = std::collections::BTreeMap::new();
        for (insert, index @ [x, z]) in steps {
            let before = terrain.clone();
            let change = if insert {
                present.insert((z, x), terrain.layout().tile_rect(index));
                terrain.insert_tile(level_tile(&terrain, index, 0)).unwrap()
            } else {
                present.remove(&(z, x));
                terrain.remove_tile(index)
            };
            prop_assert_eq!(terrain.clone().restore(&before), Ok(change));
            prop_assert_eq!(terrain.extent(), present.values().copied().reduce(Rect::union));
        }
        for rect in [Rect::new(min, max), Rect::new([i32::MIN; 2], [i32::MAX; 2])] {
            let expected: Vec<_> = present.values().copied().filter(|&tile| quads(tile).any(|quad| rect.contains(quad))).collect();
            prop_assert_eq!(terrain.tiles_over(rect).map(Tile::rect).collect::<Vec<_>>(), expected);
        }
    }
}
