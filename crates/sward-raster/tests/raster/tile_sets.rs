//! Grids of files that are read as one image.

use std::path::PathBuf;

use image::{GrayImage, ImageBuffer, Luma};
use sward_raster::{Hints, Raster, RasterError};
use tempfile::TempDir;

use crate::support::*;

fn hills(x: usize, y: usize) -> u16 {
    (400 * x + 9 * y * y + 300 * y) as u16
}

fn pattern(folder: &TempDir) -> PathBuf {
    folder.path().join("h_x{x}_y{y}.png")
}

/// Writes the part of the hills that starts at `corner`.
fn write_tile(folder: &TempDir, name: &str, corner: [usize; 2], size: [u32; 2]) {
    let sample = |x: u32, y: u32| Luma([hills(corner[0] + x as usize, corner[1] + y as usize)]);
    ImageBuffer::from_fn(size[0], size[1], sample).save(folder.path().join(name)).unwrap();
}

/// Three by two tiles of `side` samples that start `step` apart.
fn cut(side: usize, step: usize, name: impl Fn(usize, usize) -> String) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (column, row) in grid([3, 2], |column, row| (column, row)) {
        write_tile(&folder, &name(column, row), [column * step, row * step], [side as u32; 2]);
    }
    folder
}

#[test]
fn tiles_join_with_or_without_shared_edges_from_0_or_1() {
    for (side, step, first) in [(17, 16, 0), (16, 15, 1), (16, 16, 0), (17, 17, 1)] {
        let folder = cut(side, step, |x, y| format!("H_X{:02}_y{}.PNG", x + first, y + first));
        assert_eq!(heights(&pattern(&folder)), grid([2 * step + side, step + side], hills), "{side}, {step}");
        let raster = open(&pattern(&folder)).unwrap();
        assert_eq!((raster.files().count(), raster.header().notes.len()), (6, 0));
    }
}

#[test]
fn the_last_row_and_column_of_tiles_may_be_smaller() {
    let folder = TempDir::new().unwrap();
    for (column, row) in grid([2, 2], |column, row| (column, row)) {
        let size = [[16, 5][column], [16, 9][row]];
        write_tile(&folder, &format!("h_x{column}_y{row}.png"), [column * 16, row * 16], size);
    }
    assert_eq!(heights(&pattern(&folder)), grid([21, 25], hills));
}

#[test]
fn rows_numbered_from_the_bottom_are_noticed() {
    let folder = cut(17, 16, |x, y| format!("h_x{x}_y{}.png", 1 - y));
    assert_mentions(&open(&pattern(&folder)).unwrap().header().notes.concat(), "tile_order = \"bottom_up\"");
    let mut hints = Hints::default();
    hints.bottom_up = Some(true);
    let raster = Raster::open(&pattern(&folder), &hints).unwrap();
    assert_eq!(heights_in(&raster, None).unwrap(), grid([49, 33], hills));
}

#[test]
fn a_missing_or_odd_tile_is_named() {
    let folder = cut(16, 16, |x, y| format!("h_x{x}_y{y}.png"));
    let error = || open(&pattern(&folder)).unwrap_err().to_string();
    let odd = folder.path().join("h_x1_y1.png");
    write_tile(&folder, "h_x1_y1.png", [0, 0], [16, 15]);
    assert_mentions(&error(), "tile h_x1_y1.png: it is 16 × 15");
    GrayImage::new(16, 16).save(&odd).unwrap();
    assert_mentions(&error(), "tile h_x1_y1.png: it is 8-bit");
    std::fs::remove_file(odd).unwrap();
    assert_mentions(&error(), "tile h_x1_y1.png is missing");
}

fn with_overlap(folder: &TempDir, overlap: usize) -> Result<Raster, RasterError> {
    let mut hints = Hints::default();
    hints.overlap = Some(overlap);
    Raster::open(&pattern(folder), &hints)
}

#[test]
fn tiles_that_share_several_samples_are_noticed_and_joined() {
    for overlap in [2, 3, 8] {
        let step = 16 - overlap;
        let folder = cut(16, step, |x, y| format!("h_x{x}_y{y}.png"));
        let notes = open(&pattern(&folder)).unwrap().header().notes.concat();
        assert_mentions(&notes, &format!("`overlap = {overlap}`"));
        let raster = with_overlap(&folder, overlap).unwrap();
        assert_eq!(heights_in(&raster, None).unwrap(), grid([2 * step + 16, step + 16], hills));
        assert_eq!(raster.header().notes, [""; 0]);
    }
}

#[test]
fn an_overlap_of_a_whole_tile_is_refused() {
    let folder = cut(16, 16, |x, y| format!("h_x{x}_y{y}.png"));
    for overlap in [16, 17, usize::MAX] {
        assert_mentions(
            &with_overlap(&folder, overlap).unwrap_err().to_string(),
            "too much for a tile of 16",
        );
    }
}

#[test]
fn tiles_whose_coordinates_overlap_are_noticed() {
    let folder = TempDir::new().unwrap();
    for column in 0..2 {
        // The second tile's values differ where they overlap, so only its place tells.
        let text =
            format!("ncols 4 nrows 2 xllcorner {} yllcorner 0 cellsize 10 1 2 4 8 9 7 5 3", 20 * column);
        std::fs::write(folder.path().join(format!("h_{column}.asc")), text).unwrap();
    }
    let raster = open(&folder.path().join("h_{x}.asc")).unwrap();
    assert_mentions(&raster.header().notes.concat(), "try `overlap = 2`");
}

#[test]
fn a_note_that_every_tile_gives_is_said_once() {
    let folder = cut(17, 16, |x, y| format!("h_x{x}_y{y}.png"));
    let aux = r#"<PAMDataset><PAMRasterBand band="1"><Scale>2</Scale></PAMRasterBand></PAMDataset>"#;
    for name in grid([3, 2], |x, y| format!("h_x{x}_y{y}.png.aux.xml")) {
        std::fs::write(folder.path().join(name), aux).unwrap();
    }
    assert_eq!(open(&pattern(&folder)).unwrap().header().notes.len(), 1);
}
