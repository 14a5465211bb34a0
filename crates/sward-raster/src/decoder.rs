//! What every format's decoder offers.
//!
//! A decoder gives a [`Header`] and then hands out [`Run`]s of samples as the file stores them. Readers turn each
//! run into its final form at once, so a large image is never held in its source depth.

use crate::{Header, RasterError, Result, Samples};

/// Part of one row: `channels` interleaved channels, starting with `first_channel`.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub at: [usize; 2],
    pub first_channel: usize,
    pub channels: usize,
    pub samples: Samples<'a>,
}

impl<'a> Run<'a> {
    pub fn row(y: usize, channels: usize, samples: Samples<'a>) -> Self {
        Self { at: [0, y], first_channel: 0, channels, samples }
    }
}

pub(crate) type Sink<'a> = &'a mut dyn FnMut(Run<'_>);

/// An open file. `decode` delivers every sample that the header announces, and none outside it.
pub(crate) struct Decoder {
    pub header: Header,
    pub decode: Box<dyn FnOnce(Sink<'_>) -> Result<()>>,
}

/// Zeroed memory, or an error where the machine has too little.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| {
        RasterError(format!(
            "there is not enough memory for {} MiB",
            len.saturating_mul(size_of::<T>()) >> 20
        ))
    })
}
