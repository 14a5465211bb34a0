//! Samples as a file stores them.

/// Samples in the file's own units. What is neither `u8` nor `u16` comes as `f32`, with NaN for no data.
#[derive(Clone, Copy)]
pub(crate) enum Samples<'a> {
    U8(&'a [u8]),
    U16(&'a [u16]),
    F32(&'a [f32]),
}

impl Samples<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::U8(samples) => samples.len(),
            Self::U16(samples) => samples.len(),
            Self::F32(samples) => samples.len(),
        }
    }

    pub fn get(&self, index: usize) -> f32 {
        match self {
            Self::U8(samples) => samples[index].into(),
            Self::U16(samples) => samples[index].into(),
            Self::F32(samples) => samples[index],
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::U8(samples) => samples,
            Self::U16(samples) => bytemuck::cast_slice(samples),
            Self::F32(samples) => bytemuck::cast_slice(samples),
        }
    }
}

/// Whether `sample` is the no-data value `marker`. One near the largest float is often written rounded.
pub(crate) fn is_marker(sample: f64, marker: f64) -> bool {
    sample == marker || marker.abs() > 1e30 && (sample / marker - 1.0).abs() < 1e-3
}
