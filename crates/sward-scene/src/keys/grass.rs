//! The keys of `[[grass]]`.

use std::sync::LazyLock;

use sward_runtime::GrassType;
use sward_runtime::grassmap::Noise;

use super::variety::{VarietyKeys, variety};
use crate::document::Node;
use crate::error::{Fault, Result, nearest};
use crate::table::forms::{array, float, list, map, table, text};
use crate::table::{Form, KeyTable, key_table};

#[derive(Default)]
pub struct GrassKeys {
    /// Its own `varieties` are not read from keys, since they need their meshes first.
    pub grass: GrassType,
    pub varieties: Vec<VarietyKeys>,
}

pub static GRASS: LazyLock<KeyTable<GrassKeys>> = LazyLock::new(|| {
    key_table! {
        GrassKeys = GrassKeys::default();
        /// Unique among the grass types. It keys the noise.
        "name" => grass.name: text(), required();
        /// An expression, such as "wood * ramp(slope, 35, 25)", in place of the five keys that follow.
        "mask" => grass.mask.expression: text().optional();
        /// The layers to add up: ["a", "b"], or with factors, { a = 1.0, b = 0.3 }. With none, the mask is full.
        "layers" => grass.mask.layers: layers_with_factors(), not_with("mask");
        /// The layers to subtract, in either form. The result is clamped to 0 to 1.
        "minus" => grass.mask.minus: layers_with_factors(), not_with("mask");
        /// The layers to multiply the mask by.
        "times" => grass.mask.times: list(layer_name()), not_with("mask");
        /// [low, high]: a mask at or below the first becomes 0, and one at or above the second becomes 1.
        "remap" => grass.mask.remap: array("[low, high]", float().within(0.0, 1.0)), not_with("mask");
        /// Breaks the mask into clumps.
        "noise" => grass.mask.noise: noise().optional(), not_with("mask");
        /// The varieties that grow under this mask.
        "variety" => varieties: list(variety()), section();
    }
});

fn noise() -> Form<Noise> {
    table(key_table! {
        Noise = Noise::new(0.0, 1.0);
        /// The metres across a typical clump, which must be at least two layer samples.
        "size" => size: float(), required();
        /// How much of the mask a clearing takes away.
        "strength" => strength: float().within(0.0, 1.0), always_saved();
    })
}

fn layers_with_factors() -> Form<Vec<(String, f32)>> {
    let names = list(layer_name()).map(
        |names| names.into_iter().map(|name| (name, 1.0)).collect(),
        |layers: &Vec<(String, f32)>| {
            layers.iter().map(|(name, factor)| (*factor == 1.0).then(|| name.clone())).collect()
        },
    );
    names.or_if(|node| node.is_table(), map(|entry| check_layer(entry.key, entry), float()))
}

fn layer_name() -> Form<String> {
    text().checked(|name, node| check_layer(name, node))
}

/// Fails unless the scene that `node` is in has a layer of this name. A host's terrain is checked when it comes.
fn check_layer(name: &str, node: Node<'_>) -> Result<()> {
    let layers = node.top().get("layers");
    if node.is_on_hosts_terrain || layers.is_some_and(|layers| layers.get(name).is_some()) {
        return Ok(());
    }
    let layers = layers.map(Node::entries).transpose()?.unwrap_or_default();
    let help = match nearest(name, layers.iter().map(|layer| layer.key)) {
        Some(near) => format!("the nearest in [layers] is {near:?}"),
        None => "the scene has no [layers]".into(),
    };
    Err(Fault::new(node.at, format_args!("unknown layer {name:?}; {help}")))
}
