//! Applies a mask that says where an image has no data: GDAL's, inside or beside the file, or an alpha band.

use crate::geo::Sidecars;
use crate::geo::sidecars::unused;
use crate::{Decoder, Flip, Run, Samples, Sink, sniff, zeroed};

/// `image` under its `.msk` file, if it has one. `flip` is how the image's own format turns it.
pub(crate) fn with_mask_beside(mut image: Decoder, sidecars: &Sidecars, flip: Flip) -> Decoder {
    let Some(file) = &sidecars.mask else { return image };
    let cause = match sniff::open_mask(file, flip) {
        Ok(mask) if mask.header.size == image.header.size => return with_mask(image, mask),
        Ok(mask) => format!("it is {} × {}, unlike the image", mask.header.size[0], mask.header.size[1]),
        Err(error) => error.to_string(),
    };
    image.header.notes.push(unused(&file.path, cause));
    image
}

/// One of GDAL's masks has a band for all of the image's, or one for each.
pub(crate) fn with_mask(image: Decoder, mask: Decoder) -> Decoder {
    let is_for_each = mask.header.channels.len() == image.header.channels.len();
    masked(image, mask, |channel| Some(if is_for_each { channel } else { 0 }))
}

/// `image` with NaN wherever `mask`, which has its size, is zero. `governor` gives the channel of the mask, if
/// any, for each channel of the image.
pub(crate) fn masked(image: Decoder, mask: Decoder, governor: impl Fn(usize) -> Option<usize>) -> Decoder {
    let Decoder { mut header, decode } = image;
    let [width, height] = header.size;
    let governors: Vec<Option<usize>> = (0..header.channels.len()).map(governor).collect();
    header.buffer_bytes = header.buffer_bytes.max(mask.header.buffer_bytes) + width * height / 8;
    let decode = move |sink: Sink<'_>| {
        // A bit for each sample, in those channels of the mask that govern any.
        let mut voids = vec![Vec::new(); mask.header.channels.len()];
        for &channel in governors.iter().flatten() {
            voids[channel] = zeroed::<u8>((width * height).div_ceil(8))?;
        }
        (mask.decode)(&mut |run| {
            for (offset, channel) in (run.first_channel..).take(run.channels).enumerate() {
                if voids[channel].is_empty() {
                    continue;
                }
                for x in 0..run.samples.len() / run.channels {
                    let bit = run.at[1] * width + run.at[0] + x;
                    let sample = run.samples.get(x * run.channels + offset);
                    let stored = mask.header.as_stored(channel, sample);
                    voids[channel][bit / 8] |= u8::from(stored.is_nan() || stored <= 0.0) << (bit % 8);
                }
            }
        })?;
        let mut floats = Vec::new();
        decode(&mut |run| {
            floats.clear();
            floats.extend((0..run.samples.len()).map(|index| {
                let bit = run.at[1] * width + run.at[0] + index / run.channels;
                let governor = governors[run.first_channel + index % run.channels];
                let is_void = governor.is_some_and(|channel| (voids[channel][bit / 8] >> (bit % 8)) & 1 == 1);
                if is_void { f32::NAN } else { run.samples.get(index) }
            }));
            sink(Run { samples: Samples::F32(&floats), ..run });
        })
    };
    Decoder { header, decode: Box::new(decode) }
}
