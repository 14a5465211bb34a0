//! Terrains and tiles from typed arrays.

use crate::argument::Argument;
use crate::{Mistake, Result};
use js_sys::{Float32Array, Uint16Array};
use sward_runtime::{Layout, Rect, Surface, Terrain, TerrainSettings, Tile};

/// The keys of a `Ground`, and then those that only a terrain has.
const KEYS: [&str; 12] = [
    "size",
    "firstSample",
    "heights",
    "layers",
    "holes",
    "origin",
    "spacing",
    "heightRange",
    "detail",
    "surface",
    "componentQuads",
    "tileComponents",
];

pub fn terrain(given: &Argument) -> Result<Terrain> {
    let [size, first_sample, heights, layers, holes, ..] = given.fields(KEYS)?;
    let layers = layers.given();
    let layout = layout(given, layers.as_ref().map_or(Ok(Vec::new()), Argument::keys)?)?;
    let heights = heights.given();
    let mut terrain = if heights.is_none() && size.value.is_undefined() {
        Terrain::empty(layout.clone())
    } else {
        let rect = rect(&size, first_sample)?;
        match heights {
            Some(heights) if heights.value.is_object() => {
                Terrain::from_heights(layout.clone(), rect, &stored_heights(&heights, &layout)?)?
            }
            level => {
                let flat =
                    Terrain::flat(layout.clone(), rect, level.map_or(Ok(0.0), |level| level.number())?);
                flat.map_err(|error| Mistake::from(error).renamed("`metres`", "`heights`"))?
            }
        }
    };

    let extent = terrain.extent().ok_or_else(|| size.must_be("given for a terrain with weights or holes"));
    for (layer, weights) in painted_layers(layers, &layout)? {
        let written = terrain.write_layer(layer, extent.clone()?, &weights.bytes()?);
        written.map_err(|error| weights.fault(&format!("does not fit: {error}")))?;
    }
    if let Some(holes) = holes.given() {
        terrain.write_quad_holes(extent?, &flags(&holes)?)?;
    }
    Ok(terrain)
}

pub fn tile(given: &Argument, layout: &Layout) -> Result<Tile> {
    let [size, first_sample, heights, layers, holes] =
        given.fields(["size", "firstSample", "heights", "layers", "holes"])?;
    let mut tile = Tile::new(layout, rect(&size, first_sample)?, &stored_heights(&heights, layout)?)?;
    for (layer, weights) in painted_layers(layers.given(), layout)? {
        let painted = tile.with_layer(layer, &weights.bytes()?);
        tile = painted.map_err(|error| weights.fault(&format!("does not fit: {error}")))?;
    }
    match holes.given() {
        Some(holes) => Ok(tile.with_quad_holes(&flags(&holes)?)?),
        None => Ok(tile),
    }
}

/// Reads an `Area`.
pub fn area(given: &Argument) -> Result<Rect> {
    let [size, first_sample] = given.fields(["size", "firstSample"])?;
    rect(&size, first_sample)
}

pub fn stored_heights(given: &Argument, layout: &Layout) -> Result<Vec<u16>> {
    if let Some(stored) = given.typed_array::<Uint16Array>("Uint16Array") {
        given.check_attached()?;
        return Ok(stored.to_vec());
    }
    let metres: &Float32Array =
        given.typed_array("Float32Array").ok_or_else(|| given.must_be("a Float32Array or a Uint16Array"))?;
    given.check_attached()?;
    let [low, high] = [0, u16::MAX].map(|height| layout.height_to_metres(height));
    // High above the sea, 32 bits may round an end of the range by more than a step.
    let slack = (layout.height_step() / 2.0).max(low.abs().max(high.abs()) * f64::from(f32::EPSILON));
    let store = |(index, metres): (usize, f32)| {
        if (low - slack..=high + slack).contains(&metres.into()) {
            Ok(layout.metres_to_height(metres.into()))
        } else {
            Err(given.fault(&format!("has {metres} at {index}, but `heightRange` allows {low} to {high} m")))
        }
    };
    metres.to_vec().into_iter().enumerate().map(store).collect()
}

pub fn layer_index(name: &str, layout: &Layout) -> Result<usize> {
    let known = &layout.settings().layers;
    let unknown = || Mistake(format!("there is no layer {name:?}; the terrain has {known:?}"));
    layout.layer(name).ok_or_else(unknown)
}

fn layout(given: &Argument, layers: Vec<String>) -> Result<Layout> {
    let mut settings = TerrainSettings::default();
    settings.layers = layers;
    given.set("origin", &mut settings.origin, Argument::numbers)?;
    given.set("spacing", &mut settings.spacing, |spacing| match spacing.value.as_f64() {
        Some(both) => Ok([both; 2]),
        None => spacing.numbers(),
    })?;
    given.set("heightRange", &mut settings.height_range, Argument::numbers)?;
    given.set("detail", &mut settings.detail, Argument::whole)?;
    given.set("surface", &mut settings.surface, surface)?;
    given.set("componentQuads", &mut settings.component_quads, Argument::whole)?;
    given.set("tileComponents", &mut settings.tile_components, Argument::whole)?;
    Ok(Layout::new(settings)?)
}

fn surface(given: &Argument) -> Result<Surface> {
    match given.text()?.as_str() {
        "bilinear" => Ok(Surface::Bilinear),
        "triangles" => Ok(Surface::Triangles),
        "triangles_flipped" => Ok(Surface::TrianglesFlipped),
        _ => Err(given.must_be(r#""bilinear", "triangles" or "triangles_flipped""#)),
    }
}

fn rect(size: &Argument, first_sample: Argument) -> Result<Rect> {
    let samples = size.whole_pair()?;
    if samples.iter().any(|&side| side < 2) {
        return Err(size.fault("must be at least 2 samples each way"));
    }
    let min = first_sample.given().map_or(Ok([0; 2]), |first| first.whole_pair())?;
    Ok(Rect::new(min, [0, 1].map(|axis| min[axis].saturating_add(samples[axis] - 1))))
}

/// Each layer that has weights, with its index.
fn painted_layers(layers: Option<Argument>, layout: &Layout) -> Result<Vec<(usize, Argument)>> {
    let Some(layers) = layers else { return Ok(Vec::new()) };
    let mut painted = Vec::new();
    for name in layers.keys()? {
        let index = layer_index(&name, layout)?;
        painted.extend(layers.field(&name).given().map(|weights| (index, weights)));
    }
    Ok(painted)
}

fn flags(given: &Argument) -> Result<Vec<bool>> {
    Ok(given.bytes()?.into_iter().map(|byte| byte != 0).collect())
}
