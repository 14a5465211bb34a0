//! Files that hold nothing but samples.

use std::fs;

use sward_raster::{Channel, Hints, Raster};
use tempfile::TempDir;

use crate::support::*;

fn hills(size: [usize; 2]) -> Vec<u8> {
    let height = |x: f64, y: f64| 30_000.0 + 9_000.0 * (x * 0.045).sin() + 7_000.0 * (y * 0.06).cos();
    grid(size, |x, y| (height(x as f64, y as f64) as u16).to_le_bytes()).concat()
}

#[test]
fn an_oblong_file_that_passes_for_a_square_is_noticed() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("oblong.r16");
    fs::write(&path, hills([128, 32])).unwrap();
    assert_mentions(&open(&path).unwrap().header().notes.concat(), "try `size = [128, 32]`");
}

#[test]
fn samples_that_match_a_signature_are_still_samples() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("chance.r16");
    for start in [&b"BM"[..], b"\xff\xd8\xff", b"II*\0"] {
        let mut bytes = hills([64, 64]);
        bytes[..start.len()].copy_from_slice(start);
        fs::write(&path, &bytes).unwrap();
        assert_eq!(Vec::from_iter(heights(&path).into_iter().flat_map(u16::to_le_bytes)), bytes);
    }
}

#[test]
fn interleaved_channels_are_told_apart_at_every_depth() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("splat.raw");
    let depths: [fn(u8) -> Vec<u8>; 3] = [
        |value| vec![value],
        |value| vec![value, value],
        |value| (f32::from(value) / 255.0).to_le_bytes().into(),
    ];
    for stored in depths {
        for channels in 2..=4 {
            let pixel = |x, y| Vec::from_iter((0..channels).flat_map(|channel| stored(byte(x, y, channel))));
            fs::write(&path, grid(SIZE, pixel).concat()).unwrap();
            let mut hints = Hints::default();
            hints.size = Some(SIZE);
            hints.channels = Some(channels);
            let last = heights_in(&Raster::open(&path, &hints).unwrap(), Some(Channel::Band(channels)));
            assert_eq!(last.unwrap(), grid(SIZE, |x, y| 257 * u16::from(byte(x, y, channels - 1))));
        }
    }
}

#[test]
fn a_file_that_interleaves_channels_unannounced_is_noticed() {
    let folder = TempDir::new().unwrap();
    let said = |name: &str, channels: usize| {
        let path = folder.path().join(name);
        let pixel = |x, y| Vec::from_iter((0..channels).map(|channel| byte(x / 2, y / 2, channel)));
        fs::write(&path, grid([32, 32], pixel).concat()).unwrap();
        open(&path).map_or_else(|error| error.to_string(), |raster| raster.header().notes.concat())
    };
    assert_mentions(&said("rgb.raw", 3), "`channels = 3`");
    assert_mentions(&said("rgba.r8", 4), "`channels = 4`");
}
