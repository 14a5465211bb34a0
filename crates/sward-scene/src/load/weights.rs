//! Opens the images of the layers and of the hole mask, and lays them over the heights.

use rayon::prelude::*;
use sward_raster::{Fit, Header, Plane, Raster, Resampled, Weights, read_weights};

use super::image::Image;
use crate::error::Result;
use crate::{Inputs, Store};

/// Each file is opened and decoded once, however many layers come from it.
pub struct WeightImages<'a> {
    files: Vec<WeightFile<'a>>,
    /// The most quads that any layer's image has along one quad of the heights.
    finest: f64,
}

struct WeightFile<'a> {
    raster: Raster,
    uses: Vec<Use<'a>>,
}

/// A layer or the hole mask.
struct Use<'a> {
    /// Among the layers, after which the hole mask comes.
    index: usize,
    image: &'a Image<'a>,
    window: Window,
}

/// The part of an image that lies on the heights, as [`Fit::window`] gives it.
pub type Window = Option<[[f64; 2]; 2]>;

/// What each file gave.
pub struct Decoded(Vec<Result<Vec<Weights>>>);

/// A decoded layer or hole mask.
pub struct Laid {
    pub plane: Plane<u8>,
    window: Window,
}

impl<'a> WeightImages<'a> {
    pub fn open(
        layers: &'a [Image<'a>],
        holes: Option<&'a Image<'a>>,
        heights: &Header,
        store: &Store<'_>,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let mut files: Vec<WeightFile<'_>> = Vec::new();
        let mut finest = 1.0_f64;
        for (index, image) in layers.iter().chain(holes).enumerate() {
            let is_its_file = |file: &WeightFile<'_>| {
                let other = file.uses[0].image;
                other.path == image.path && other.keys.hints == image.keys.hints
            };
            let position = files.iter().position(is_its_file).unwrap_or(files.len());
            if position == files.len() {
                files.push(WeightFile { raster: image.open(store, inputs)?, uses: Vec::new() });
            }
            let WeightFile { raster, uses } = &mut files[position];
            let header = raster.header();
            header.check_channel(image.keys.channel.as_ref()).map_err(|error| image.fault(error))?;
            let window = lay(image, header, heights, inputs)?;
            uses.push(Use { index, image, window });
            if index == layers.len() {
                inputs.cropped.holes = window.is_some();
                continue;
            }
            inputs.layers.push(image.info(raster));
            inputs.cropped.layers.extend(window.map(|_| index));
            for axis in 0..2 {
                let whole = (header.size[axis] - 1) as f64;
                let quads = window.map_or(whole, |window| window[axis][1] - window[axis][0]);
                finest = finest.max(quads / (heights.size[axis] - 1) as f64);
            }
        }
        Ok(Self { files, finest })
    }

    /// The nearest of 1, 2 and 4 to the finest layer's samples for each quad.
    pub fn nearest_detail(&self) -> u32 {
        match self.finest {
            ..1.5 => 1,
            ..3.0 => 2,
            _ => 4,
        }
    }

    pub fn rasters(&self) -> impl Iterator<Item = &Raster> {
        self.files.iter().map(|file| &file.raster)
    }

    pub fn decode_in_parallel(&self) -> Decoded {
        Decoded(self.files.par_iter().map(WeightFile::decode).collect())
    }

    pub fn decode_in_turn(&self) -> Decoded {
        Decoded(self.files.iter().map(WeightFile::decode).collect())
    }

    /// The layers and then the hole mask.
    pub fn in_order(&self, decoded: Decoded, inputs: &mut Inputs) -> Result<Vec<Laid>> {
        let mut all = Vec::new();
        for (file, decoded) in self.files.iter().zip(decoded.0) {
            for (&Use { index, image, window }, weights) in file.uses.iter().zip(decoded?) {
                inputs.notes.extend(weights.note.map(|note| image.say(note)));
                all.push((index, Laid { plane: weights.plane, window }));
            }
        }
        all.sort_by_key(|(index, _)| *index);
        Ok(all.into_iter().map(|(_, laid)| laid).collect())
    }
}

impl WeightFile<'_> {
    fn decode(&self) -> Result<Vec<Weights>> {
        let requests: Vec<_> = self.uses.iter().map(|own| own.image.weight_request()).collect();
        read_weights(&self.raster, &requests)
            .map_err(|(request, error)| self.uses[request].image.fault(error))
    }
}

impl Laid {
    pub fn at_size(self, size: [usize; 2]) -> Resampled {
        match self.window {
            Some(window) => Resampled::cropped(self.plane, window, size),
            None => Resampled::new(self.plane, size),
        }
    }
}

/// Decides between cropping an image and stretching it, and notes whatever the user may not expect of that.
pub fn lay(image: &Image<'_>, header: &Header, heights: &Header, inputs: &mut Inputs) -> Result<Window> {
    let [width, height] = header.size;
    let [columns, rows] = heights.size;
    if image.keys.per_quad && [width + 1, height + 1] != heights.size {
        let quads = format!("{} × {}", columns - 1, rows - 1);
        return Err(image.fault(format_args!("it is {width} × {height}, but the terrain has {quads} quads")));
    }
    if image.keys.per_quad || image.keys.stretch {
        return Ok(None);
    }
    let fit = Fit::new(header, image.keys.flip, heights);
    let stretch = (width * rows) as f64 / (height * columns) as f64;
    let is_misshapen = width.min(height) >= 16 && !(0.8..1.25).contains(&stretch);
    let misshapen =
        || format!("it is {width} × {height}, and was stretched over heights of {columns} × {rows}");
    let note = fit.note.or_else(|| is_misshapen.then(misshapen));
    inputs.notes.extend(note.map(|note| image.say(note)));
    Ok(fit.window)
}
