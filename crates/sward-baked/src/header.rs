use serde::{Deserialize, Serialize};

/// What a `.sward` file says before its batches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BakedHeader {
    /// The scene's seed.
    pub seed: u64,
    /// The part that was baked, as `[x0, z0, x1, z1]` in world metres. `None` is the whole terrain.
    pub region: Option<[f64; 4]>,
    /// Every variety of the scene, also those with no plants here: the grown ones, then the hand-placed.
    pub varieties: Vec<BakedVariety>,
}

/// What a host needs to know to draw a variety.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BakedVariety {
    /// Its name in the scene.
    pub name: String,
    /// Metres at which each next level of detail starts.
    pub lod: Vec<f32>,
    /// Metres at which it starts to thin, and at which it is gone. `None` is never.
    pub cull: Option<[f32; 2]>,
    /// The lowest and highest corners of its mesh, in metres.
    pub bounds: [[f32; 3]; 2],
    /// Metres that the trees' boxes leave around those bounds.
    pub bounds_padding: f32,
    /// Whether it matters to gameplay, so that a quality setting must not thin it.
    pub essential: bool,
    /// The scene's `user` value, untouched.
    pub user: serde_json::Value,
}

impl BakedHeader {
    /// The header of a bake of the whole terrain.
    pub fn new(seed: u64, varieties: Vec<BakedVariety>) -> Self {
        Self { seed, region: None, varieties }
    }
}

impl BakedVariety {
    /// A variety with one level of detail and an empty box, which is never culled.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            lod: Vec::new(),
            cull: None,
            bounds: [[0.0; 3]; 2],
            bounds_padding: 0.0,
            essential: false,
            user: serde_json::Value::Null,
        }
    }
}
