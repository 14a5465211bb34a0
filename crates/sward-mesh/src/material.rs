use std::fmt;
use std::sync::Arc;

use crate::MeshError;

/// An image of four bytes to a pixel: sRGB colour and straight alpha, top row first.
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    width: u32,
    height: u32,
    pixels: Vec<u8>,
}

impl Texture {
    /// Checks that `pixels` fills `width` × `height`, and that neither is zero.
    pub fn new(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self, MeshError> {
        if pixels.is_empty() || u128::from(width) * u128::from(height) * 4 != pixels.len() as u128 {
            return Err(MeshError::TextureSize { width, height, bytes: pixels.len() });
        }
        Ok(Self { width, height, pixels })
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows of pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The RGBA bytes, with no padding between rows.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({} × {})", self.width, self.height)
    }
}

/// How a part looks. Its colour is the product of the base colour, the texture and the vertex colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// A name for people; it may be empty.
    pub name: String,
    /// Linear RGBA. Default: white.
    pub base_color: [f32; 4],
    /// The colour texture, which repeats.
    pub texture: Option<Arc<Texture>>,
    /// Whatever has less alpha than this is cut out. `None` is opaque.
    pub alpha_cutoff: Option<f32>,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
}

impl Material {
    /// A white, opaque, one-sided material.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            base_color: [1.0; 4],
            texture: None,
            alpha_cutoff: None,
            double_sided: false,
        }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::new("")
    }
}
