//! Files that hold nothing but samples.

use std::fs;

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
