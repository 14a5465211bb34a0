use std::path::{Path, PathBuf};

use sward_raster::{Channel, HeightReader, HeightRequest, Hints, Raster, RasterError};

/// The size of the fixtures.
pub const SIZE: [usize; 2] = [37, 21];

/// The 8-bit values of the fixtures.
pub fn byte(x: usize, y: usize, channel: usize) -> u8 {
    (2 * x + 3 * y + 40 * channel) as u8
}

/// The 16-bit values of the fixtures.
pub fn word(x: usize, y: usize, channel: usize) -> u16 {
    (1000 * x + 601 * y + 3001 * channel + 17) as u16
}

pub fn grid<T>([width, height]: [usize; 2], value: impl Fn(usize, usize) -> T) -> Vec<T> {
    (0..width * height).map(|index| value(index % width, index / width)).collect()
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/raster/fixtures").join(name)
}

pub fn open(path: &Path) -> Result<Raster, RasterError> {
    Raster::open(path, &Hints::default())
}

/// Heights in which a 16-bit sample keeps its value.
pub fn heights_in(raster: &Raster, channel: Option<Channel>) -> Result<Vec<u16>, RasterError> {
    let mut request = HeightRequest::default();
    request.channel = channel;
    request.range = Some([0.0, 8.0]);
    request.limits = request.range;
    Ok(HeightReader::new(raster, &request)?.read()?.plane.values().to_vec())
}

#[track_caller]
pub fn heights(path: &Path) -> Vec<u16> {
    heights_in(&open(path).unwrap(), None).unwrap()
}

#[track_caller]
pub fn assert_mentions(message: &str, part: &str) {
    assert!(message.contains(part), "{part:?} is not in: {message}");
}
