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

/// The heights of a file that holds metres, with NaN for no data. Any other is taken to hold them in 8 bits.
pub fn metres_in(raster: &Raster, channel: Option<Channel>) -> Result<Vec<f64>, RasterError> {
    let mut request = HeightRequest::default();
    request.channel = channel;
    request.range = (!raster.header().holds_metres()).then_some([0.0, 255.0]);
    let reader = HeightReader::new(raster, &request)?;
    let [low, high] = reader.limits();
    let heights = reader.read()?;
    let is_void = |index: usize| heights.voids.as_ref().is_some_and(|voids| voids.values()[index] != 0);
    let metres = |(index, &level): (usize, &u16)| {
        if is_void(index) { f64::NAN } else { low + (high - low) * f64::from(level) / 65535.0 }
    };
    Ok(heights.plane.values().iter().enumerate().map(metres).collect())
}

/// To a centimetre, and with NaN in the same places.
#[track_caller]
pub fn assert_metres(found: &[f64], expected: &[f64], what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        let agree = (found - expected).abs() < 0.01 || found.is_nan() && expected.is_nan();
        assert!(agree, "{what}: sample {index} is {found}, not {expected}");
    }
}

#[track_caller]
pub fn assert_mentions(message: &str, part: &str) {
    assert!(message.contains(part), "{part:?} is not in: {message}");
}
