//! Applies the mask that GDAL stores beside an image to say where it has no data.

use crate::{Decoder, Run, Samples, Sink, zeroed};

/// `image` with NaN wherever `mask`, which has its size, is zero.
pub(super) fn masked(image: Decoder, mask: Decoder) -> Decoder {
    let Decoder { mut header, decode } = image;
    let [width, height] = header.size;
    header.buffer_bytes = header.buffer_bytes.max(mask.header.buffer_bytes) + width * height / 8;
    let decode = move |sink: Sink<'_>| {
        let mut voids = zeroed::<u8>((width * height).div_ceil(8))?;
        (mask.decode)(&mut |run| {
            for x in 0..run.samples.len() / run.channels {
                let bit = run.at[1] * width + run.at[0] + x;
                let void = run.first_channel == 0 && run.samples.get(x * run.channels) == 0.0;
                voids[bit / 8] |= u8::from(void) << (bit % 8);
            }
        })?;
        let mut floats = Vec::new();
        decode(&mut |run| {
            floats.clear();
            floats.extend((0..run.samples.len()).map(|index| {
                let bit = run.at[1] * width + run.at[0] + index / run.channels;
                if (voids[bit / 8] >> (bit % 8)) & 1 == 1 { f32::NAN } else { run.samples.get(index) }
            }));
            sink(Run { samples: Samples::F32(&floats), ..run });
        })
    };
    Decoder { header, decode: Box::new(decode) }
}
