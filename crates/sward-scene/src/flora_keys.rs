//! The grass types and varieties of a scene.

use serde_json::Value as Json;
use sward_runtime::grassmap::Noise;
use sward_runtime::scatter::{Limits, PlacementSettings, Sampler, Scale};
use sward_runtime::{Avoid, Flora, FloraError, GrassType, Variety};
use toml_edit::Value;

use super::error::{Fault, Result, nearest};
use super::keys;
use super::meshes::MeshLoader;
use super::node::{Fields, Node};

pub(crate) fn parse(top: Fields<'_>, layers: &[String], meshes: &mut MeshLoader<'_>) -> Result<Flora> {
    let mut flora = Flora::default();
    // TOML's integers stop at 2⁶³, so larger seeds are written in quotes.
    top.set(&mut flora.seed, "seed", |node| match node.as_str().and_then(|digits| digits.parse().ok()) {
        Some(seed) => Ok(seed),
        None => node.whole(0, i64::MAX),
    })?;
    for node in top.list("grass") {
        flora.grass.push(grass_type(node.fields(keys::GRASS)?, layers, meshes)?);
    }
    for node in top.list("foliage_variety") {
        flora.foliage.push(variety(node.fields(keys::VARIETY)?, meshes)?);
    }
    Ok(flora)
}

/// Finds the line that the runtime's complaint is about.
pub(crate) fn locate(top: Fields<'_>, error: FloraError) -> Fault {
    let grass = error.grass_type().and_then(|index| top.list("grass").get(index).copied());
    let varieties = match grass {
        Some(grass) => grass.fields(keys::GRASS).map(|grass| grass.list("variety")).unwrap_or_default(),
        None => top.list("foliage_variety"),
    };
    let variety = error.variety().and_then(|index| varieties.get(index).copied());
    Fault::new(variety.or(grass).unwrap_or(top.node).place_of(error.field()), error)
}

fn grass_type(fields: Fields<'_>, layers: &[String], meshes: &mut MeshLoader<'_>) -> Result<GrassType> {
    let mut grass = GrassType::new(fields.require("name")?.string()?);
    let known = |name: String, node: Node<'_>| {
        if layers.contains(&name) {
            return Ok(name);
        }
        let help = match nearest(&name, layers.iter().map(String::as_str)) {
            Some(near) => format!("the nearest in [layers] is {near:?}"),
            None => "the scene has no [layers]".into(),
        };
        Err(Fault::new(node.at, format_args!("unknown layer {name:?}; {help}")))
    };
    let weighted = |node: Node<'_>| -> Result<Vec<(String, f32)>> {
        if node.is_table() {
            node.entries()?
                .into_iter()
                .map(|entry| Ok((known(entry.key.into(), entry)?, entry.float()?)))
                .collect()
        } else {
            node.each(|name| Ok((known(name.string()?, name)?, 1.0)))
        }
    };
    let mask = &mut grass.mask;
    fields.set(&mut mask.layers, "layers", weighted)?;
    fields.set(&mut mask.minus, "minus", weighted)?;
    fields.set(&mut mask.times, "times", |node| node.each(|name| known(name.string()?, name)))?;
    fields.set(&mut mask.remap, "remap", |node| node.array("[low, high]", Node::float))?;
    mask.noise = fields.read("noise", |node| {
        let noise = node.fields(&["size", "strength"])?;
        Ok(Noise::new(noise.require("size")?.float()?, noise.read("strength", Node::float)?.unwrap_or(1.0)))
    })?;
    for node in fields.list("variety") {
        grass.varieties.push(variety(node.fields(keys::VARIETY)?, meshes)?);
    }
    Ok(grass)
}

fn variety(fields: Fields<'_>, meshes: &mut MeshLoader<'_>) -> Result<Variety> {
    let mut variety = Variety::new(fields.require("name")?.string()?);
    placement(fields, &mut variety.placement)?;
    variety.lattice = fields.read("lattice", Node::string)?;
    fields.set(&mut variety.share, "share", Node::float)?;
    fields.set(&mut variety.bounds_padding, "bounds_padding", Node::float)?;
    fields.set(&mut variety.lod, "lod", |node| node.each(Node::float))?;
    fields.set(&mut variety.essential, "essential", Node::boolean)?;
    fields.set(&mut variety.user, "user", json)?;
    fields.set(&mut variety.cull, "cull", |node| match node.as_str() {
        Some(word) if word.eq_ignore_ascii_case("never") => Ok(None),
        _ => node.array("[start, end] or \"never\"", Node::float).map(Some),
    })?;
    fields.set(&mut variety.avoid, "avoid", |node| {
        node.each(|node| {
            let avoid = node.fields(&["variety", "radius"])?;
            Ok(Avoid::new(avoid.require("variety")?.string()?, avoid.require("radius")?.number()?))
        })
    })?;
    variety.bounds = meshes.load(&variety, fields.get("mesh"))?;
    fields.set(&mut variety.bounds, "bounds", |node| {
        node.array("[[x, y, z], [x, y, z]]", |corner| corner.array("two corners of [x, y, z]", Node::float))
    })?;
    Ok(variety)
}

fn placement(fields: Fields<'_>, placement: &mut PlacementSettings) -> Result<()> {
    fields.set(&mut placement.sampler, "sampler", |node| node.word(keys::SAMPLERS))?;
    if placement.sampler == Sampler::Poisson {
        fields.refuse(
            "density",
            "does not go with the poisson sampler, which takes `min_distance` in its place",
        )?;
        if fields.get("min_distance").is_none() {
            return Err(Fault::new(
                fields.node.place_of("sampler"),
                "the poisson sampler needs `min_distance`",
            ));
        }
    } else {
        fields.refuse("min_distance", "is only for `sampler = \"poisson\"`, in place of `density`")?;
    }
    if placement.sampler != Sampler::Grid {
        fields.refuse("jitter", "is only for `sampler = \"grid\"`")?;
    }
    fields.set(&mut placement.density, "density", Node::number)?;
    fields.set(&mut placement.min_distance, "min_distance", Node::number)?;
    fields.set(&mut placement.jitter, "jitter", Node::float)?;
    fields.set(&mut placement.amount, "amount", Node::float)?;
    fields.set(&mut placement.scale, "scale", scale)?;
    fields.set(&mut placement.scale_by_mask, "scale_by_mask", Node::float)?;
    fields.set(&mut placement.mask_range, "mask_range", |node| node.array("[low, high]", Node::float))?;
    fields.set(&mut placement.random_yaw, "random_yaw", Node::boolean)?;
    fields.set(&mut placement.align, "align", Node::float)?;
    fields.set(&mut placement.random_tilt, "random_tilt", Node::float)?;
    fields.set(&mut placement.y_offset, "y_offset", range)?;
    fields.set(&mut placement.footprint, "footprint", Node::float)?;
    fields.set(&mut placement.slope, "slope", limits)?;
    fields.set(&mut placement.altitude, "altitude", limits)
}

fn range(node: Node<'_>) -> Result<[f32; 2]> {
    node.pair_or_one("a number or [least, most]", Node::float)
}

fn scale(node: Node<'_>) -> Result<Scale> {
    if !node.is_table() {
        return range(node).map(Scale::Uniform);
    }
    let fields = node.fields(&["xz", "x", "y", "z"])?;
    let axis = |key| fields.read(key, range).map(|range| range.unwrap_or([1.0; 2]));
    if fields.get("xz").is_none() {
        return Ok(Scale::Free { x: axis("x")?, y: axis("y")?, z: axis("z")? });
    }
    ["x", "z"].into_iter().try_for_each(|key| fields.refuse(key, "does not go with `xz` in one `scale`"))?;
    Ok(Scale::Upright { xz: axis("xz")?, y: axis("y")? })
}

fn limits(node: Node<'_>) -> Result<Limits> {
    let fields = node.fields(&["min", "max", "fade"])?;
    let mut limits = Limits::default();
    fields.set(&mut limits.min, "min", Node::number)?;
    fields.set(&mut limits.max, "max", Node::number)?;
    fields.set(&mut limits.fade, "fade", Node::number)?;
    if limits.fade != 0.0 && limits.min.is_infinite() && limits.max.is_infinite() {
        return Err(node.fault("has a `fade`, but no `min` or `max` to fade at"));
    }
    Ok(limits)
}

fn json(node: Node<'_>) -> Result<Json> {
    Ok(match node.value() {
        _ if node.is_list() => Json::Array(node.each(json)?),
        Some(Value::String(text)) => text.value().as_str().into(),
        Some(Value::Integer(whole)) => (*whole.value()).into(),
        Some(Value::Float(_)) => node.number()?.into(),
        Some(Value::Boolean(flag)) => (*flag.value()).into(),
        Some(Value::Datetime(time)) => time.value().to_string().into(),
        _ => {
            let members = node.entries()?.into_iter().map(|entry| Ok((entry.key.to_owned(), json(entry)?)));
            Json::Object(members.collect::<Result<_>>()?)
        }
    })
}
