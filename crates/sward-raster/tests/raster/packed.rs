//! Metres that are packed into colours.

use std::path::Path;

use image::{Rgba, RgbaImage};
use sward_raster::{Encoding, Hints, Raster, RasterError};
use tempfile::TempDir;

use crate::support::*;

fn open_as(path: &Path, encoding: Encoding) -> Result<Raster, RasterError> {
    let mut hints = Hints::default();
    hints.encoding = Some(encoding);
    Raster::open(path, &hints)
}

/// Each encoding, with colours and the metres that its published formula gives for them.
const CASES: [(Encoding, [[u8; 3]; 3], [f64; 3]); 2] = [
    (Encoding::TerrainRgb, [[1, 134, 160], [1, 150, 121], [1, 134, 0]], [0.0, 405.7, -16.0]),
    (Encoding::Terrarium, [[128, 0, 0], [129, 149, 128], [127, 240, 64]], [0.0, 405.5, -15.75]),
];

/// The three colours, and then a transparent pixel.
fn write(path: &Path, colours: [[u8; 3]; 3]) {
    let pixel = |x: u32, y: u32| {
        let index = (2 * y + x) as usize;
        let [r, g, b] = colours[index % 3];
        Rgba([r, g, b, if index < 3 { 255 } else { 0 }])
    };
    RgbaImage::from_fn(2, 2, pixel).save(path).unwrap();
}

#[test]
fn packed_colours_give_metres_and_transparent_ones_no_data() {
    let folder = TempDir::new().unwrap();
    for (encoding, colours, [a, b, c]) in CASES {
        for name in ["tile.png", "tile.webp"] {
            let path = folder.path().join(name);
            write(&path, colours);
            assert_metres(
                &metres_in(&open_as(&path, encoding).unwrap(), None).unwrap(),
                &[a, b, c, f64::NAN],
                name,
            );
        }
    }
}

#[test]
fn the_encoding_is_guessed_from_the_colours() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("tile.png");
    for (encoding, colours, _) in CASES {
        write(&path, colours);
        assert_eq!(Encoding::guess(&open(&path).unwrap()).unwrap(), Some(encoding));
    }
    write(&path, [[128; 3], [129; 3], [130; 3]]);
    assert_eq!(Encoding::guess(&open(&path).unwrap()).unwrap(), None);
}

#[test]
fn bands_that_are_stored_apart_are_packed_together() {
    let raster = open_as(&fixture("images/8-3-planar-strips.tif"), Encoding::Terrarium).unwrap();
    let metres = |x, y| {
        let [r, g, b] = [0, 1, 2].map(|channel| f64::from(byte(x, y, channel)));
        256.0 * r + g + b / 256.0 - 32768.0
    };
    // The terrain's 16 bits span 50 km here.
    let found = metres_in(&raster, None).unwrap();
    assert!(found.iter().zip(grid(SIZE, metres)).all(|(found, expected)| (found - expected).abs() < 0.4));
}

#[test]
fn only_8_bit_colours_can_be_packed() {
    for name in ["images/16-1.png", "images/16-4-planar-tiled.tif"] {
        let error = open_as(&fixture(name), Encoding::TerrainRgb).unwrap_err();
        assert_mentions(&error.to_string(), "`encoding` is for 8-bit RGB");
    }
}
