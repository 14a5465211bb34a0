//! The keys at the top of a scene.

use std::sync::LazyLock;

use sward_runtime::Path;
use sward_runtime::terrain::Layout;

use super::exclude::{Exclude, exclude};
use super::grass::{GRASS, GrassKeys};
use super::image::{ImageKeys, layer_image};
use super::paths::named_path;
use super::terrain::{TERRAIN, TerrainKeys};
use super::variety::{VarietyKeys, variety};
use crate::document::Node;
use crate::error::{Fault, Result};
use crate::table::forms::{Located, list, map, path, table, text, whole};
use crate::table::{Form, KeyTable, Kind, key_table};

/// All that a scene's text says.
#[derive(Default)]
pub struct TopKeys {
    pub seed: u64,
    pub terrain: TerrainKeys,
    pub layers: Vec<(String, ImageKeys)>,
    pub paths: Vec<(String, Path)>,
    pub masks: Vec<(String, String)>,
    pub grass: Vec<GrassKeys>,
    pub foliage_varieties: Vec<VarietyKeys>,
    pub excludes: Vec<Exclude>,
    pub foliage: Option<Located>,
    pub removals: Option<Located>,
}

pub static TOP: LazyLock<KeyTable<TopKeys>> = LazyLock::new(|| {
    key_table! {
        TopKeys = TopKeys::default();
        /// Decides every random choice. Put a seed of 2⁶³ or more in quotes.
        "seed" => seed: seed(), always_saved();
        /// The ground: its heights, its size and its holes.
        "terrain" => terrain: table(&*TERRAIN), section(),
            required_saying("the scene needs a [terrain] table with a `heightmap`");
        /// The painted layers. Each key is a layer's name, and its value is an image of any size.
        "layers" => layers: layers(), section();
        /// Lines on the map, by name, for masks, exclusions and the path sampler.
        "paths" => paths: map(|_| Ok(()), named_path()), section();
        /// Expressions, by name, for use in each other and in the grass types' masks.
        "masks" => masks: map(|_| Ok(()), text()), section();
        /// The grass types. Each is a mask and the varieties that grow under it.
        "grass" => grass: list(table(&*GRASS)), section();
        /// The varieties that are placed by hand. They take no `lattice`, `avoid`, `near` or `yaw_from`.
        "foliage_variety" => foliage_varieties: list(variety()), section();
        /// Areas where nothing grows, in world coordinates. Each has exactly one shape.
        "exclude" => excludes: list(exclude()), section();
        /// A file of plants placed by hand, as the viewer saves it.
        "foliage" => foliage: path().optional();
        /// A file of grown plants that were felled or mown.
        "removals" => removals: path().optional();
    }
});

/// TOML's integers stop at 2⁶³, so larger seeds are written in quotes.
fn seed() -> Form<u64> {
    fn in_quotes(node: Node<'_>) -> Option<u64> {
        node.as_str()?.parse().ok()
    }
    let quoted = Form::new(
        Kind::Digits,
        |node| in_quotes(node).ok_or_else(|| node.expected("digits in quotes")),
        |seed| Ok(Some(seed.to_string().into())),
    );
    whole(0, i64::MAX).or_if(|node| in_quotes(node).is_some(), quoted)
}

fn layers() -> Form<Vec<(String, ImageKeys)>> {
    map(has_a_name, layer_image()).checked(|_, node| match node.entries()?.get(Layout::MAX_LAYERS) {
        Some(excess) => Err(excess.fault(format_args!("is past the limit of {} layers", Layout::MAX_LAYERS))),
        None => Ok(()),
    })
}

fn has_a_name(layer: Node<'_>) -> Result<()> {
    if layer.key.is_empty() { Err(Fault::new(layer.at, "a layer's name must not be empty")) } else { Ok(()) }
}
