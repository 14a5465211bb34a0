//! Images written by other encoders.

use std::fs;
use std::path::PathBuf;

use sward_raster::{Channel, WeightRequest, read_weights};
use tempfile::TempDir;

use crate::support::*;

fn images() -> impl Iterator<Item = PathBuf> {
    fs::read_dir(fixture("images")).unwrap().map(|entry| entry.unwrap().path())
}

/// Each fixture of plain values, with the depth and the number of channels that start its name.
fn plain_images() -> Vec<(PathBuf, String, usize)> {
    let described = |path: PathBuf| {
        let words: Vec<&str> = path.file_name()?.to_str()?.split(['-', '.']).collect();
        Some((path.clone(), words[0].to_owned(), words[1].parse().ok()?))
    };
    let images: Vec<_> = images().filter_map(described).collect();
    assert_eq!(images.len(), 44);
    images
}

#[test]
fn every_channel_of_every_format_has_its_values() {
    let mut wrong = Vec::new();
    for (path, depth, channels) in plain_images() {
        let raster = open(&path).unwrap();
        let names: &[Option<&str>] =
            if channels <= 2 { &[None, Some("a")] } else { &[Some("R"), Some("g"), Some("blue"), Some("a")] };
        for (index, name) in names.iter().enumerate().take(channels) {
            let expected = match depth.as_str() {
                "1" => grid(SIZE, |x, y| if byte(x, y, 0) > 60 { 65535 } else { 0 }),
                "8" | "lossy" => grid(SIZE, |x, y| u16::from(byte(x, y, index)) * 257),
                _ => grid(SIZE, |x, y| word(x, y, index)),
            };
            let tolerance = match depth.as_str() {
                "lossy" => 4 * 257,
                "half" => 17,
                _ => 0,
            };
            let are_near = |values: Vec<u16>, slack: u16| {
                values.len() == expected.len()
                    && values.iter().zip(&expected).all(|(a, b)| a.abs_diff(*b) <= tolerance + slack)
            };

            let mut request = WeightRequest::default();
            request.channel = name.map(|name| Channel::Named(name.into()));
            let heights = heights_in(&raster, request.channel.clone()).unwrap();
            let weights = read_weights(&raster, &[request]).unwrap();
            let widened = weights[0].plane.values().iter().map(|&weight| u16::from(weight) * 257).collect();
            if !are_near(heights, 0) || !are_near(widened, 128) {
                wrong.push(format!("{}, channel {name:?}", path.display()));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn content_wins_over_a_wrong_extension() {
    let folder = TempDir::new().unwrap();
    for (source, expected) in
        [("16-1.png", word(5, 0, 0)), ("16-1-named.exr", word(5, 0, 0)), ("8-1-bottom-up.tga", 2570)]
    {
        for name in ["wrong.RAW", "wrong.tif", "wrong.tga", "wrong"] {
            let path = folder.path().join(name);
            fs::copy(fixture("images").join(source), &path).unwrap();
            assert_eq!(heights(&path)[5], expected, "{source} as {name}");
        }
    }
}

#[test]
fn lzw_tiles_that_overhang_the_edge_are_read() {
    assert_eq!(heights(&fixture("tiff/lzw-edge.tif")), grid(SIZE, |x, y| word(x, y, 0)));
}

#[test]
fn a_dds_in_compressed_blocks_has_its_values() {
    let raster = open(&fixture("images/lossy-bc5.dds")).unwrap();
    let green = heights_in(&raster, Some(Channel::Band(2))).unwrap();
    let expected = grid(SIZE, |x, y| byte(x, y, 1));
    assert_eq!(green.len(), expected.len());
    assert!(green.iter().zip(expected).all(|(own, expected)| (own / 257).abs_diff(expected.into()) <= 4));
}

#[test]
fn a_thumbnail_is_passed_over() {
    assert_eq!(heights(&fixture("tiff/thumbnail.tif")), grid(SIZE, |x, y| word(x, y, 0)));
}

#[test]
fn a_cut_image_is_refused_unless_all_its_samples_are_there() {
    let folder = TempDir::new().unwrap();
    for source in images() {
        let bytes = fs::read(&source).unwrap();
        let path = folder.path().join(source.file_name().unwrap());
        let read = |len: usize| {
            fs::write(&path, &bytes[..len]).unwrap();
            heights_in(&open(&path)?, Some(Channel::Band(1)))
        };
        let whole = read(bytes.len()).unwrap();
        for len in (1..8).map(|eighths| bytes.len() * eighths / 8).chain([bytes.len() - 30, bytes.len() - 3])
        {
            assert!(!read(len).is_ok_and(|heights| heights != whole), "{source:?} cut to {len} bytes");
        }
    }
}
