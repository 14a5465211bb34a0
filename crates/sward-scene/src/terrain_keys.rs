//! The `[terrain]` and `[layers]` tables.

use std::path::Path;

use sward_runtime::terrain::{Layout, TerrainSettings};

use super::error::{Fault, Result};
use super::image_keys::{ImageKeys, rising};
use super::keys;
use super::node::{Fields, Node};
use sward_raster::{HeightRequest, MAX_HEIGHT, WeightRequest};

/// Keeps the far corner of the largest terrain well inside the terrain's coordinates.
const FARTHEST_SAMPLE: i64 = 1 << 24;

pub(crate) struct WeightKeys<'a> {
    pub image: ImageKeys<'a>,
    pub request: WeightRequest,
}

pub(crate) struct TerrainKeys<'a> {
    pub fields: Fields<'a>,
    /// Whole but for `height_range`, and `detail` where the scene leaves that to the images.
    pub settings: TerrainSettings,
    pub first_sample: [i32; 2],
    pub heightmap: ImageKeys<'a>,
    pub heights: HeightRequest,
    pub layers: Vec<WeightKeys<'a>>,
    pub holes: Option<WeightKeys<'a>>,
    pub holes_per_quad: bool,
}

impl<'a> TerrainKeys<'a> {
    pub fn parse(top: Fields<'a>, folder: &Path) -> Result<Self> {
        let missing = || Fault::new(0, "the scene needs a [terrain] table with a `heightmap`");
        let fields = top.get("terrain").ok_or_else(missing)?.fields(keys::TERRAIN)?;
        let mut settings = TerrainSettings::default();
        fields.set(&mut settings.spacing, "spacing", |node| {
            node.pair_or_one("a number or [x, z]", Node::number)
        })?;
        fields.set(&mut settings.origin, "origin", |node| node.array("[x, y, z]", Node::number))?;
        fields.set(&mut settings.component_quads, "component_quads", |node| node.whole(7, 510))?;
        fields.set(&mut settings.tile_components, "tile_components", |node| node.whole(1, 16))?;
        fields.set(&mut settings.surface, "surface", |node| node.word(keys::SURFACES))?;
        fields.set(&mut settings.detail, "detail", |node| match node.whole(1, 4) {
            Ok(detail @ (1 | 2 | 4)) => Ok(detail),
            _ => Err(node.expected("1, 2 or 4")),
        })?;
        let first_sample = fields.read("first_sample", |node| {
            node.array("[column, row]", |index| index.whole(-FARTHEST_SAMPLE, FARTHEST_SAMPLE))
        })?;

        let heightmap =
            ImageKeys::parse(fields.require("heightmap")?, "heightmap".into(), folder, &["no_data"])?;
        let mut heights = HeightRequest::default();
        heights.channel = heightmap.channel.clone();
        heights.flip = heightmap.flip;
        heights.no_data = heightmap.read("no_data", Node::float)?;
        heights.range = fields.read("height_range", metres)?;
        heights.limits = fields.read("height_limits", metres)?;

        let weights = |node, role, extra_keys: &[&str]| {
            let image = ImageKeys::parse(node, role, folder, extra_keys)?;
            Ok(WeightKeys { request: image.request()?, image })
        };
        let mut layers = Vec::new();
        for node in top.read("layers", Node::entries)?.unwrap_or_default() {
            if node.key.is_empty() {
                return Err(Fault::new(node.at, "a layer's name must not be empty"));
            } else if layers.len() == Layout::MAX_LAYERS {
                return Err(node.fault(format_args!("is past the limit of {} layers", Layout::MAX_LAYERS)));
            }
            settings.layers.push(node.key.into());
            layers.push(weights(node, format!("layer `{}`,", node.key), &["range", "invert"])?);
        }
        let holes =
            fields.read("holes", |node| weights(node, "hole mask".into(), &["range", "invert", "per"]))?;
        let per = |holes: &WeightKeys<'a>| {
            holes.image.read("per", |node| node.word(&[("sample", false), ("quad", true)]))
        };
        let holes_per_quad = holes.as_ref().map_or(Ok(None), per)?.unwrap_or(false);

        let first_sample = first_sample.unwrap_or_default();
        let keys = Self { fields, settings, first_sample, heightmap, heights, layers, holes, holes_per_quad };
        keys.layout(keys.settings.clone())?;
        Ok(keys)
    }

    pub fn layout(&self, settings: TerrainSettings) -> Result<Layout> {
        Layout::new(settings)
            .map_err(|error| Fault::new(self.fields.node.place_of(error.field().unwrap_or_default()), error))
    }
}

fn metres(node: Node<'_>) -> Result<[f64; 2]> {
    let [low, high] = rising(node)?;
    // Room for the quarter that default limits add at each end, which a saved scene writes out.
    let most = 2.0 * MAX_HEIGHT;
    if low < -most || high > most || high - low < 1e-6 {
        return Err(node.expected(format_args!("at least 0.000001 m apart and within {most} m of zero")));
    }
    Ok([low, high])
}
