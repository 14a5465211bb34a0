//! Settings as the keys and values of a scene: the inverse of the `*_keys` modules.

use serde_json::Value as Json;
use sward_runtime::Variety;
use sward_runtime::grassmap::MaskSettings;
use sward_runtime::scatter::{Exclusion, Limits, Sampler, Scale, Shape};
use toml_edit::Value;

use super::Result;
use super::tables::Keys;
use crate::keys;

pub(crate) fn seed(seed: u64) -> Value {
    i64::try_from(seed).map_or_else(|_| seed.to_string().into(), Value::from)
}

pub(crate) fn table<K: Into<toml_edit::Key>>(members: impl IntoIterator<Item = (K, Value)>) -> Value {
    Value::InlineTable(members.into_iter().collect())
}

pub(crate) fn list<T: Into<Value>>(members: impl IntoIterator<Item = T>) -> Value {
    Value::Array(members.into_iter().collect())
}

pub(crate) fn word<T: PartialEq>(words: &[(&str, T)], meaning: T) -> Option<Value> {
    words.iter().find(|(_, own)| *own == meaning).map(|(word, _)| (*word).into())
}

/// With the fewest digits that read back as the same `f32`.
fn float(number: f32) -> Value {
    let short = number.to_string().parse().ok().filter(|&short: &f64| short as f32 == number);
    short.unwrap_or(number.into()).into()
}

fn floats(numbers: &[f32]) -> Value {
    list(numbers.iter().copied().map(float))
}

pub(crate) fn mask(mask: &MaskSettings) -> Keys {
    let weighted = |layers: &[(String, f32)]| {
        (!layers.is_empty()).then(|| {
            if layers.iter().all(|(_, factor)| *factor == 1.0) {
                list(layers.iter().map(|(name, _)| name))
            } else {
                table(layers.iter().map(|(name, factor)| (name, float(*factor))))
            }
        })
    };
    vec![
        ("layers", weighted(&mask.layers)),
        ("minus", weighted(&mask.minus)),
        ("times", (!mask.times.is_empty()).then(|| list(&mask.times))),
        ("remap", Some(floats(&mask.remap))),
        (
            "noise",
            mask.noise.map(|noise| table([("size", float(noise.size)), ("strength", float(noise.strength))])),
        ),
    ]
}

/// Every key but `name` and `mesh`. `bounds` is left out where it equals `mesh_bounds`.
pub(crate) fn variety(variety: &Variety, mesh_bounds: [[f32; 3]; 2]) -> Result<Keys> {
    let placement = &variety.placement;
    let poisson = placement.sampler == Sampler::Poisson;
    let avoid = (variety.avoid.iter())
        .map(|avoid| table([("variety", avoid.variety.as_str().into()), ("radius", avoid.radius.into())]));
    let user = (!variety.user.is_null()).then(|| {
        json(&variety.user).ok_or_else(|| {
            format!("`user` of {:?} holds a null or a whole number past 2⁶³, which TOML cannot", variety.name)
        })
    });
    Ok(vec![
        ("lod", (!variety.lod.is_empty()).then(|| floats(&variety.lod))),
        (
            "bounds",
            (variety.bounds != mesh_bounds).then(|| list(variety.bounds.map(|corner| floats(&corner)))),
        ),
        ("bounds_padding", Some(float(variety.bounds_padding))),
        ("sampler", word(keys::SAMPLERS, placement.sampler)),
        ("density", (!poisson).then(|| placement.density.into())),
        ("min_distance", poisson.then(|| placement.min_distance.into())),
        ("jitter", (placement.sampler == Sampler::Grid).then(|| float(placement.jitter))),
        ("amount", Some(float(placement.amount))),
        ("lattice", variety.lattice.as_deref().map(Value::from)),
        ("share", Some(float(variety.share))),
        ("scale", Some(scale(placement.scale))),
        ("scale_by_mask", Some(float(placement.scale_by_mask))),
        ("mask_range", Some(floats(&placement.mask_range))),
        ("random_yaw", Some(placement.random_yaw.into())),
        ("align", Some(float(placement.align))),
        ("random_tilt", Some(float(placement.random_tilt))),
        ("y_offset", Some(floats(&placement.y_offset))),
        ("footprint", Some(float(placement.footprint))),
        ("slope", limits(placement.slope)),
        ("altitude", limits(placement.altitude)),
        ("cull", Some(variety.cull.map_or("never".into(), |cull| floats(&cull)))),
        ("avoid", (!variety.avoid.is_empty()).then(|| list(avoid))),
        ("essential", Some(variety.essential.into())),
        ("user", user.transpose()?),
    ])
}

fn scale(scale: Scale) -> Value {
    let [x, y, z] = scale.ranges().map(|range| floats(&range));
    match scale {
        Scale::Uniform(_) => x,
        Scale::Upright { .. } => table([("xz", x), ("y", y)]),
        _ => table([("x", x), ("y", y), ("z", z)]),
    }
}

fn limits(limits: Limits) -> Option<Value> {
    let ends = [("min", limits.min), ("max", limits.max)].into_iter().filter(|(_, end)| end.is_finite());
    let fade = (limits.fade != 0.0).then_some(("fade", limits.fade));
    (ends.clone().count() > 0).then(|| table(ends.chain(fade).map(|(key, number)| (key, number.into()))))
}

fn json(value: &Json) -> Option<Value> {
    Some(match value {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) if number.is_f64() => number.as_f64()?.into(),
        Json::Number(number) => number.as_i64()?.into(),
        Json::String(text) => text.into(),
        Json::Array(members) => list(members.iter().map(json).collect::<Option<Vec<_>>>()?),
        Json::Object(members) => {
            table(members.iter().map(|(key, member)| Some((key, json(member)?))).collect::<Option<Vec<_>>>()?)
        }
    })
}

pub(crate) fn exclusion(exclusion: &Exclusion, varieties: &[&str]) -> Result<Keys> {
    let points = |points: &[[f64; 2]]| list(points.iter().copied().map(list));
    let (key, shape) = match exclusion.shape() {
        Shape::Circle { center, radius } => {
            ("circle", table([("center", list(*center)), ("radius", (*radius).into())]))
        }
        Shape::Box { center, size, yaw } => {
            ("box", table([("center", list(*center)), ("size", list(*size)), ("yaw", (*yaw).into())]))
        }
        Shape::Polygon(corners) => ("polygon", points(corners)),
        Shape::Path { points: middle, width } => {
            ("path", table([("points", points(middle)), ("width", (*width).into())]))
        }
        other => return Err(format!("a scene has no key for the shape {other:?}")),
    };
    Ok(vec![
        (key, Some(shape)),
        ("fade", (exclusion.fade() != 0.0).then(|| exclusion.fade().into())),
        ("varieties", (!varieties.is_empty()).then(|| list(varieties.iter().copied()))),
    ])
}
