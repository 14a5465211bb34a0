//! Heights that are packed into red, green and blue, as web maps serve them.

use crate::{Decoder, Depth, Header, Raster, RasterError, Result, Run, Samples, Sink, zeroed};

/// How metres are packed into three 8-bit channels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Encoding {
    /// Mapbox's Terrain-RGB: (65536 R + 256 G + B) / 10 − 10000.
    TerrainRgb,
    /// Mapzen's Terrarium: 256 R + G + B / 256 − 32768.
    Terrarium,
}

impl Encoding {
    /// Its word in a scene.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::TerrainRgb => "terrain_rgb",
            Self::Terrarium => "terrarium",
        }
    }

    /// The encoding that an image seems to have, if any. It decodes the file.
    #[doc(hidden)]
    pub fn guess(raster: &Raster) -> Result<Option<Self>> {
        let Some(colours) = colours_of(raster.header()) else { return Ok(None) };
        let mut ranges = [[f32::MAX, f32::MIN]; 3];
        raster.read(&colours, false, |channel, _, samples| {
            let [low, high] = &mut ranges[colours.iter().position(|&own| own == channel).unwrap_or(0)];
            for sample in (0..samples.len()).map(|index| samples.get(index)) {
                (*low, *high) = (low.min(sample), high.max(sample));
            }
        })?;
        let [red, green, blue] = ranges;
        let may_be_grey = red == green && red == blue;
        Ok(Self::fitting(red).filter(|_| !may_be_grey))
    }

    /// The encoding in which this range of red stands for heights on Earth.
    pub(crate) fn fitting([low, high]: [f32; 2]) -> Option<Self> {
        if (1.0..=2.0).contains(&high) {
            Some(Self::TerrainRgb)
        } else {
            // From the deepest trench to the highest peak, and no more than 6 km within one image.
            (low >= 85.0 && (low..=163.0).contains(&high) && high - low <= 24.0).then_some(Self::Terrarium)
        }
    }

    /// The metres for each step of the 24-bit number, and at zero.
    fn scale(self) -> [f64; 2] {
        match self {
            Self::TerrainRgb => [0.1, -10_000.0],
            Self::Terrarium => [1.0 / 256.0, -32_768.0],
        }
    }
}

/// Red, green and blue, if the image has them in 8 bits.
pub(crate) fn colours_of(header: &Header) -> Option<[usize; 3]> {
    let colours = [header.find("r")?, header.find("g")?, header.find("b")?];
    (header.depth == Depth::Unsigned(8)).then_some(colours)
}

/// `image` as one channel of metres. A transparent pixel is no data.
pub(crate) fn unpacked(image: Decoder, encoding: Encoding) -> Result<Decoder> {
    let Decoder { header: packed, decode } = image;
    let Some(colours) = colours_of(&packed).filter(|_| packed.channels.len() <= 4) else {
        return Err(RasterError(format!(
            "`encoding` is for 8-bit RGB, but this {} is {} with the channels {}",
            packed.format,
            packed.depth,
            packed.channel_list()
        )));
    };
    let [step, at_zero] = encoding.scale();
    let mut header = Header {
        depth: Depth::Unsigned(24),
        channels: vec!["y".into()],
        metres: Some(vec![[1.0, 0.0]]),
        scales: Vec::new(),
        no_data: Vec::new(),
        alpha: None,
        packed_step: Some(step),
        ..packed.clone()
    };
    if packed.format == "JPEG" {
        header
            .notes
            .push("a JPEG does not keep its colours exactly, so packed heights will have spikes".into());
    }
    let [width, height] = packed.size;
    let count = packed.channels.len();
    let decode = move |sink: Sink<'_>| {
        let metres_of = |pixel: &dyn Fn(usize) -> f32| {
            // The no-data value in one colour alone is an ordinary digit.
            let is_void = colours.iter().all(|&channel| pixel(channel).is_nan())
                || packed.alpha.is_some_and(|alpha| packed.as_stored(alpha, pixel(alpha)) == 0.0);
            let digits = colours.map(|channel| f64::from(packed.as_stored(channel, pixel(channel))));
            let number = (digits[0] * 256.0 + digits[1]) * 256.0 + digits[2];
            if is_void { f32::NAN } else { (number * step + at_zero) as f32 }
        };
        let mut row = Vec::new();
        // A TIFF can hold each band apart, and they are then gathered here.
        let mut gathered: Option<Result<Vec<[f32; 4]>>> = None;
        decode(&mut |run| {
            let pixels = 0..run.samples.len() / run.channels;
            if run.channels == count {
                row.clear();
                row.extend(pixels.map(|x| metres_of(&|channel| run.samples.get(x * count + channel))));
                sink(Run { channels: 1, samples: Samples::F32(&row), ..run });
            } else if let Ok(all) = gathered.get_or_insert_with(|| zeroed(width * height)) {
                let start = run.at[1] * width + run.at[0];
                pixels.for_each(|x| all[start + x][run.first_channel] = run.samples.get(x));
            }
        })?;
        for (y, pixels) in gathered.transpose()?.unwrap_or_default().chunks_exact(width).enumerate() {
            row.clear();
            row.extend(pixels.iter().map(|pixel| metres_of(&|channel| pixel[channel])));
            sink(Run::row(y, 1, Samples::F32(&row)));
        }
        Ok(())
    };
    Ok(Decoder { header, decode: Box::new(decode) })
}
