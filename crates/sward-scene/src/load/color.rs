//! Reads the image of the ground's colour.

use std::sync::Arc;

use sward_mesh::{Texture, linear_to_srgb};
use sward_raster::{Channel, Header, Raster, Resampled, WeightRequest, read_weights};

use super::image::Image;
use super::weights::{Window, lay};
use crate::error::Result;
use crate::{Inputs, Store};

/// A side of the largest square image. It takes 1 GiB.
const MAX_SIDE: usize = 16_385;

/// An image that is open, and not yet decoded.
pub struct ColorImage<'a> {
    image: &'a Image<'a>,
    raster: Raster,
    window: Window,
    /// For red, green and blue.
    requests: [WeightRequest; 3],
}

impl<'a> ColorImage<'a> {
    pub fn open(
        image: &'a Image<'a>,
        heights: &Header,
        store: &Store<'_>,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let raster = image.open(store, inputs)?;
        let header = raster.header();
        let [width, height] = header.size;
        if width.saturating_mul(height) > MAX_SIDE * MAX_SIDE {
            return Err(
                image.fault(format_args!("it is {width} × {height}, past the limit of 16,385² pixels"))
            );
        }
        let requests = [("r", 1), ("g", 2), ("b", 3)].map(|(name, band)| {
            let own = [Channel::Named(name.into()), Channel::Band(band)];
            let own = own.into_iter().find(|own| header.check_channel(Some(own)).is_ok());
            let mut request = image.weight_request();
            request.channel = request.channel.or(own.filter(|_| header.channels.len() >= 3));
            request
        });
        header.check_channel(requests[0].channel.as_ref()).map_err(|error| image.fault(error))?;
        let window = lay(image, header, heights, inputs)?;
        inputs.cropped.color = window.is_some();
        Ok(Self { image, raster, window, requests })
    }

    pub fn decode(self) -> Result<Arc<Texture>> {
        let header = self.raster.header();
        let channels =
            read_weights(&self.raster, &self.requests).map_err(|(_, error)| self.image.fault(error))?;
        let sides = |window: [[f64; 2]; 2]| window.map(|[from, to]| (to - from).ceil() as usize + 1);
        let size = self.window.map_or(header.size, sides);
        let srgb: [u8; 256] = std::array::from_fn(|byte| match header.depth.is_float() {
            true => (linear_to_srgb(byte as f32 / 255.0) * 255.0).round() as u8,
            false => byte as u8,
        });
        let mut pixels = vec![255; 4 * size[0] * size[1]];
        for (index, channel) in channels.into_iter().enumerate() {
            let mut put = |values: &[u8]| {
                let places = pixels[index..].iter_mut().step_by(4);
                places.zip(values).for_each(|(place, &value)| *place = srgb[usize::from(value)]);
            };
            match self.window {
                Some(window) => {
                    put(&Resampled::cropped(channel.plane, window, size)
                        .window([0; 2], size.map(|side| side - 1)));
                }
                None => put(channel.plane.values()),
            }
        }
        Texture::new(size[0] as u32, size[1] as u32, pixels)
            .map(Arc::new)
            .map_err(|error| self.image.fault(error))
    }
}
