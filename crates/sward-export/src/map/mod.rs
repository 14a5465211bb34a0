//! A map from above: the shaded terrain, the plants by variety, and a legend.

mod canvas;
mod discs;
mod legend;
mod plants;
mod relief;
mod style;

use std::io::{self, Write};

use glam::{DVec2, Vec2};
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use sward_runtime::Batch;

use super::{Encoder, Source};
use plants::Plants;
use relief::Relief;
use style::Style;

/// Pixels along the longer side of the mapped area.
const SIDE: f64 = 1400.0;

/// The mapped area's place in the world. X runs right and z runs down, as in the terrain's images.
#[derive(Clone, Copy)]
struct Frame {
    min: DVec2,
    max: DVec2,
    metres_per_pixel: f64,
    width: usize,
    height: usize,
}

impl Frame {
    fn new([min, max]: [DVec2; 2]) -> Self {
        let metres_per_pixel = (max - min).max_element() / SIDE;
        let size = ((max - min) / metres_per_pixel).round().max(DVec2::ONE);
        Self { min, max, metres_per_pixel, width: size.x as usize, height: size.y as usize }
    }

    fn to_pixels(self, [x, _, z]: [f64; 3]) -> Vec2 {
        ((DVec2::new(x, z) - self.min) / self.metres_per_pixel).as_vec2()
    }

    /// The world position of a pixel's centre.
    fn centre(self, x: usize, y: usize) -> DVec2 {
        self.min + (DVec2::new(x as f64, y as f64) + 0.5) * self.metres_per_pixel
    }
}

pub struct Map {
    frame: Frame,
    styles: Vec<Style>,
    counts: Vec<u64>,
    plants: Plants,
}

impl Map {
    pub fn start(source: &Source) -> io::Result<Self> {
        let region = source.settings.region.as_ref().map(|region| [region.min.into(), region.max.into()]);
        let drawable = |[min, max]: &[DVec2; 2]| (max - min).is_finite() && min.cmplt(*max).all();
        let area = source.area().or(region).filter(drawable);
        let frame = Frame::new(area.ok_or_else(|| io::Error::other("there is no area to draw a map of"))?);
        let styles = style::choose(source, frame)?;
        Ok(Self { frame, counts: vec![0; styles.len()], styles, plants: Plants::new(frame) })
    }
}

impl Encoder for Map {
    fn batch(&mut self, _: &Source, _: &mut dyn Write, variety: usize, batch: &Batch) -> io::Result<()> {
        self.counts[variety] += batch.instances().len() as u64;
        self.plants.add(&self.styles[variety], batch);
        Ok(())
    }

    fn finish(&mut self, source: &Source, out: &mut dyn Write) -> io::Result<()> {
        self.plants.finish();
        let relief = Relief::new(source.terrain(), self.frame);
        let entry = |index: usize| legend::Entry {
            index,
            name: &source.varieties[index].name,
            style: &self.styles[index],
            count: self.counts[index],
        };
        let entries: Vec<_> = source.chosen().map(entry).collect();

        let mut canvas = legend::sheet(self.frame, &entries, &relief);
        for y in 0..self.frame.height {
            for x in 0..self.frame.width {
                let color = self.plants.over(relief.ground(x, y), x, y) * relief.light(x, y);
                canvas.blend(legend::MARGIN + x, legend::MARGIN + y, color, 1.0);
            }
        }
        let image = canvas.into_image();
        PngEncoder::new(out)
            .write_image(&image, image.width(), image.height(), image::ExtendedColorType::Rgb8)
            .map_err(|error| match error {
                image::ImageError::IoError(error) => error,
                error => io::Error::other(error),
            })
    }
}
