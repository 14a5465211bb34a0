use std::sync::Arc;

use crate::Texture;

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
