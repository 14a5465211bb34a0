//! Saves the ground's colours. It follows the ground, which has put every layer in the file.

use sward_mesh::Texture;
use toml_edit::{DocumentMut, Item, Table, Value};

use super::{NewFiles, Result};
use crate::document::edit;
use crate::keys::{ImageKeys, LAYER, TERRAIN, TerrainKeys};
use crate::table::forms::Located;
use crate::{GroundColors, Inputs};

/// Touches only what has changed from what `inputs` says that the document has.
pub fn describe(
    document: &mut DocumentMut,
    colors: &GroundColors,
    inputs: &mut Inputs,
    files: &mut NewFiles,
) -> Result<()> {
    let top = document.as_table_mut();
    let old = std::mem::replace(&mut inputs.colors, colors.clone());
    if old.image != colors.image {
        let color = colors.image.as_deref().map(|image| write_png(files, image)).transpose()?;
        TERRAIN.overwrite(
            edit::child(top, "terrain")?,
            "color",
            &TerrainKeys { color, ..Default::default() },
        )?;
        inputs.cropped.color = false;
    }
    for name in old.layers.keys().chain(colors.layers.keys()) {
        let color = colors.layers.get(name).copied();
        let is_in_file = top.get("layers").is_some_and(|layers| layers.get(name).is_some());
        if is_in_file && old.layers.get(name).copied() != color {
            set_color(edit::child(top, "layers")?, name, color)?;
        }
    }
    Ok(())
}

fn set_color(layers: &mut Table, name: &str, color: Option<[f32; 3]>) -> Result<()> {
    if color.iter().flatten().any(|channel| !(0.0..=1.0).contains(channel)) {
        return Err(format!("layer {name:?}: `color` must be from 0 to 1 in each channel"));
    }
    let keys = ImageKeys { color, ..ImageKeys::default() };
    let mut table = match &mut layers[name] {
        Item::Table(table) => return LAYER.overwrite(table, "color", &keys),
        Item::Value(Value::InlineTable(inline)) => inline.clone().into_table(),
        path => Table::from_iter([("file", path.clone())]),
    };
    LAYER.overwrite(&mut table, "color", &keys)?;
    edit::set(layers, name, Some(table.into_inline_table().into()));
    Ok(())
}

fn write_png(files: &mut NewFiles, image: &Texture) -> Result<ImageKeys> {
    let name = files.write("color", "png", |out| {
        let mut encoder = png::Encoder::new(out, image.width(), image.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(image.decode()?)?;
        Ok(writer.finish()?)
    })?;
    Ok(ImageKeys::new(Located::new(name)))
}
