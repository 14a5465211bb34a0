//! The colours that a scene gives its ground.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use sward_mesh::{Texture, srgb_to_linear};
use sward_runtime::Terrain;

/// The linear value of each sRGB byte.
static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0)));

/// The colours that a scene gives its ground. They move no plant.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GroundColors {
    /// The linear colour of each layer that has one, by the layer's name.
    pub layers: BTreeMap<String, [f32; 3]>,
    /// A picture of the whole terrain, which wins over the layers' colours. Its first pixel lies on the corner with
    /// the least x and z, and its last on the opposite one. Its alpha is not used.
    pub image: Option<Arc<Texture>>,
}

impl GroundColors {
    /// Whether there is no colour at all.
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty() && self.image.is_none()
    }

    /// The linear colour at a world x and z, with premultiplied alpha. The alpha is the share of the ground that has a
    /// colour. Each layer has a share as large as its weight. Where the weights add up to more than 1, the earlier layers
    /// give way.
    pub fn at(&self, terrain: &Terrain, [x, z]: [f64; 2]) -> [f32; 4] {
        let layout = terrain.layout();
        let mut sum = [0.0; 4];
        if let Some(image) = &self.image
            && let Some(extent) = terrain.extent()
        {
            let [min, max] = [extent.min, extent.max].map(|sample| layout.sample_position(sample));
            let shares = [(x - min[0]) / (max[0] - min[0]), (z - min[1]) / (max[1] - min[1])];
            for (pixel, weight) in pixels_around(image, shares) {
                add(&mut sum, [0, 1, 2].map(|channel| LINEAR[usize::from(pixel[channel])]), weight);
            }
            return sum;
        }
        for (layer, name) in layout.settings().layers.iter().enumerate().rev() {
            if let Some(&color) = self.layers.get(name) {
                let weight = terrain.weight_at(layer, x, z).unwrap_or(0.0).min(1.0 - sum[3]);
                add(&mut sum, color, weight);
            }
        }
        sum
    }
}

fn add(sum: &mut [f32; 4], [red, green, blue]: [f32; 3], weight: f32) {
    sum.iter_mut().zip([red, green, blue, 1.0]).for_each(|(sum, channel)| *sum += channel * weight);
}

/// The four pixels around a place that is given in shares of the image's sides, with their bilinear weights.
fn pixels_around(image: &Texture, shares: [f64; 2]) -> [([u8; 4], f32); 4] {
    let [columns, rows] = [(image.width(), shares[0]), (image.height(), shares[1])].map(|(side, share)| {
        let at = share.clamp(0.0, 1.0) * f64::from(side - 1);
        [(at.floor() as usize, 1.0 - at.fract()), (at.ceil() as usize, at.fract())]
    });
    let pixels = image.pixels().as_chunks().0;
    [0, 1, 2, 3].map(|corner| {
        let ((column, across), (row, down)) = (columns[corner % 2], rows[corner / 2]);
        (pixels[row * image.width() as usize + column], (across * down) as f32)
    })
}
