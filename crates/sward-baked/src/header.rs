use serde::de::Error as _;
use serde::{Deserialize, Serialize};
use serde_json::{Error, Value};

use crate::json;

/// Dropping, cloning and printing a `user` value all recurse, so this bounds the stack that a file can make a host use.
const MAX_USER_DEPTH: usize = 1000;
/// A `user` value is inside the header, its list of varieties and its variety.
const USER_LEVEL: usize = 3;

/// What a `.sward` file says before its batches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BakedHeader {
    /// The scene's seed.
    pub seed: u64,
    /// The part that was baked, as `[x0, z0, x1, z1]` in world metres. `None` is the whole terrain. A side
    /// that was left open is infinite.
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
    /// Multiplies its mesh's colour, as linear red, green and blue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<[f32; 3]>,
    /// How far it takes the colour of the ground under it, from 0 to 1.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub ground_tint: f32,
    /// Metres from which it is drawn as a picture of itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub impostor: Option<f32>,
    /// The scene's `user` value, untouched. Only a list or table that lies inside 1,000 others is read as a string
    /// that holds its JSON.
    pub user: Value,
}

fn is_zero(share: &f32) -> bool {
    *share == 0.0
}

impl BakedHeader {
    /// The header of a bake of the whole terrain.
    pub fn new(seed: u64, varieties: Vec<BakedVariety>) -> Self {
        Self { seed, region: None, varieties }
    }

    /// Reads the payload of a file's first chunk.
    pub(crate) fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        let Value::Object(mut header) = json::parse(bytes, USER_LEVEL + MAX_USER_DEPTH)? else {
            return Err(Error::custom("the header is not an object"));
        };
        // The derived code would refuse an open side, and would build each `user` value anew in serde_json's way.
        let region: Option<[Option<f64>; 4]> = serde_json::from_value(header.remove("region").into())?;
        let varieties = header.get_mut("varieties").and_then(Value::as_array_mut).into_iter().flatten();
        let users =
            varieties.map(|variety| variety.get_mut("user").map(Value::take)).collect::<Option<Vec<_>>>();
        let users = users.ok_or_else(|| Error::missing_field("user"))?;

        let mut header: Self = serde_json::from_value(header.into())?;
        // JSON has no infinity, so an open side is stored as `null`.
        let open = [f64::NEG_INFINITY, f64::NEG_INFINITY, f64::INFINITY, f64::INFINITY];
        header.region = region.map(|sides| std::array::from_fn(|side| sides[side].unwrap_or(open[side])));
        for (variety, user) in header.varieties.iter_mut().zip(users) {
            variety.user = user;
        }
        Ok(header)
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
            color: None,
            ground_tint: 0.0,
            impostor: None,
            user: Value::Null,
        }
    }
}
