use serde::{Deserialize, Serialize};
use sward_runtime::{Flora, Variety};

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
    pub(crate) fn new(flora: &Flora, region: Option<[f64; 4]>) -> Self {
        Self { seed: flora.seed, region, varieties: flora.varieties().map(BakedVariety::new).collect() }
    }
}

impl BakedVariety {
    pub(crate) fn new(variety: &Variety) -> Self {
        Self {
            name: variety.name.to_string(),
            lod: variety.lod.clone(),
            cull: variety.cull,
            bounds: variety.bounds,
            bounds_padding: variety.bounds_padding,
            essential: variety.essential,
            user: variety.user.clone(),
        }
    }
}
