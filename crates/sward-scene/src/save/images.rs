//! Saves the keys of the terrain and of the layers' images, as an editor has changed them.

use sward_runtime::Terrain;
use toml_edit::{Table, Value};

use super::{NewFiles, Result};
use crate::Inputs;
use crate::document::edit;
use crate::editor::{Ground, GroundTables, inline_table};

/// Afterwards the document loads as the terrain of `ground`, once the layers that were painted have got their images.
pub fn describe(
    top: &mut Table,
    ground: &Ground,
    new: &GroundTables,
    terrain: &Terrain,
    inputs: &mut Inputs,
    files: &mut NewFiles,
) -> Result<()> {
    let old = GroundTables::of_text(&inputs.text).unwrap_or_default();
    let table = edit::child(top, "terrain")?;
    let values = inline_table(&new.terrain).map_err(|error| error.to_string())?;
    for key in old.terrain.keys().chain(new.terrain.keys()) {
        if old.terrain.get(key) != new.terrain.get(key) {
            edit::set(table, key, values.get(key).map(|value| value.clone().decorated(" ", "")));
        }
    }
    if old.layers != new.layers {
        describe_layers(edit::child(top, "layers")?, &old, new, terrain, files)?;
    }

    let mut colors = std::mem::take(&mut inputs.colors);
    colors.layers.retain(|name, _| new.layer(name).is_some());
    colors.image.clone_from(&ground.inputs.colors.image);
    let Inputs { files: mut known, mesh_files, text, edits, .. } = std::mem::take(inputs);
    known.extend(ground.inputs.files.iter().cloned());
    *inputs = Inputs { files: known, mesh_files, text, edits, colors, ..ground.inputs.clone() };
    inputs.drop_repeated_files();
    Ok(())
}

fn describe_layers(
    layers: &mut Table,
    old: &GroundTables,
    new: &GroundTables,
    terrain: &Terrain,
    files: &mut NewFiles,
) -> Result<()> {
    for (name, _) in old.layers.iter().filter(|(name, _)| new.layer(name).is_none()) {
        edit::set(layers, name, None);
    }
    for (name, values) in new.layers.iter().filter(|(name, values)| old.layer(name) != Some(values)) {
        let mut image = inline_table(values).map_err(|error| error.to_string())?;
        if image.is_empty() && !is_painted(terrain, name) {
            image.insert("file", write_blank(files, name)?.into());
        }
        image.sort_values_by(|a, _, b, _| (a.get() != "file").cmp(&(b.get() != "file")));
        let color = layers.get(name).and_then(|layer| layer.get("color")?.as_value().cloned());
        image.extend(color.map(|color| ("color", color)));
        image.fmt();
        edit::set(layers, name, Some(Value::InlineTable(image)));
    }
    edit::sort(layers, &terrain.layout().settings().layers);
    Ok(())
}

fn is_painted(terrain: &Terrain, name: &str) -> bool {
    let layer = terrain.layout().layer(name);
    terrain.tiles().filter_map(|tile| tile.layer(layer?)).flatten().any(|&weight| weight > 0)
}

/// An image of any size is stretched over the terrain.
fn write_blank(files: &mut NewFiles, layer: &str) -> Result<String> {
    files.write(&format!("layer-{layer}"), "png", |out| {
        let mut writer = png::Encoder::new(out, 2, 2).write_header()?;
        writer.write_image_data(&[0; 4])?;
        Ok(writer.finish()?)
    })
}
