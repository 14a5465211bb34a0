//! Saves heights, layers and holes as PNG files, on the terrain's own grids so that they read back exactly.

use std::error::Error;

use sward_raster::check_size;
use sward_runtime::terrain::{Change, Rect, Terrain, TerrainError, TerrainSettings};
use toml_edit::{Table, Value};

use super::{NewFiles, Result};
use crate::Inputs;
use crate::document::edit;
use crate::keys::{ImageKeys, LAYER, TERRAIN, TerrainKeys};
use crate::scene::Cropped;
use crate::table::forms::Located;

const STRIP_QUADS: i32 = 256;

pub fn describe(
    top: &mut Table,
    old: Option<&Terrain>,
    terrain: &Terrain,
    inputs: &mut Inputs,
    files: &mut NewFiles,
) -> Result<()> {
    let rect = terrain.extent().ok_or("the terrain has no tiles")?;
    let settings = terrain.layout().settings();
    // With another layout or extent, no earlier image fits.
    let same_grid = old.filter(|old| old.layout() == terrain.layout() && old.extent() == Some(rect));
    let change =
        same_grid.map(|old| old.clone().restore(terrain)).transpose().map_err(|error| error.to_string())?;
    let changed = |what: &dyn Fn(&Change) -> bool| change.as_ref().is_none_or(what);
    // Voids in a heightmap are both heights and holes, so neither can be replaced alone.
    let voids_changed = inputs.has_voids && changed(&|change| change.heights() || change.holes());

    let heights_changed = voids_changed || changed(&Change::heights);
    // A new heightmap does not say where it lies, so nothing can be cropped to it.
    let adrift = if heights_changed { std::mem::take(&mut inputs.cropped) } else { Cropped::default() };
    if adrift.color {
        // The colours are then saved as if they were new.
        inputs.colors.image = None;
    }

    let table = edit::child(top, "terrain")?;
    let mut keys = layout_keys(settings, rect.min);
    if heights_changed {
        let rows = |strip| Ok(terrain.read_heights(strip)?.into_iter().flat_map(u16::to_be_bytes).collect());
        keys.heightmap = write_png(files, "heights", rect, Grid::Samples(1), png::BitDepth::Sixteen, rows)?;
        keys.height_range = Some(settings.height_range);
        for key in ["heightmap", "height_range", "height_limits"] {
            TERRAIN.overwrite(table, key, &keys)?;
        }
        inputs.has_voids = false;
    }
    let earlier = old.map_or_else(TerrainSettings::default, |old| old.layout().settings().clone());
    let first_sample = old.and_then(Terrain::extent).map_or([0; 2], |rect| rect.min);
    TERRAIN.update(table, Some(&layout_keys(&earlier, first_sample)), &layout_keys(settings, rect.min))?;
    if voids_changed || adrift.holes || changed(&Change::holes) {
        if has_holes(terrain, rect) {
            let rows =
                |strip| Ok(terrain.read_holes(strip)?.into_iter().map(|hole| u8::from(hole) * 255).collect());
            let image = write_png(files, "holes", rect, Grid::Quads, png::BitDepth::Eight, rows)?;
            keys.holes = Some(ImageKeys { per_quad: true, ..image });
        }
        TERRAIN.overwrite(table, "holes", &keys)?;
    }

    let painted: Vec<usize> = (0..settings.layers.len())
        .filter(|&i| adrift.layers.contains(&i) || changed(&|change| change.has_layer(i)))
        .collect();
    if !painted.is_empty() || earlier.detail != settings.detail {
        keys.detail = Some(settings.detail);
        TERRAIN.overwrite(table, "detail", &keys)?;
    }
    let color_of = |name: &String| top.get("layers")?.get(name)?.get("color")?.as_value().cloned();
    let mut colors: Vec<Option<Value>> = settings.layers.iter().map(color_of).collect();
    if old.is_some() && earlier.layers != settings.layers {
        edit::retain(edit::child(top, "layers")?, |_| false);
    }
    for layer in painted {
        let name = &settings.layers[layer];
        let rows = |strip| terrain.read_layer(layer, strip);
        let grid = Grid::Samples(settings.detail);
        let image = write_png(files, &format!("layer-{name}"), rect, grid, png::BitDepth::Eight, rows)?;
        // Always a table, so that a layer with a header of its own keeps that and its comments.
        let color = colors[layer].take().map(|color| ("color", color.decorated(" ", " ")));
        let value = Value::InlineTable(LAYER.given(&image)?.into_iter().chain(color).collect());
        edit::set(edit::child(top, "layers")?, name, Some(value));
    }
    Ok(())
}

/// Every field is named, so that a new one does not compile until a save provides for it.
fn layout_keys(settings: &TerrainSettings, first_sample: [i32; 2]) -> TerrainKeys {
    TerrainKeys {
        settings: settings.clone(),
        first_sample,
        // These change only with a new image.
        heightmap: ImageKeys::default(),
        height_range: None,
        height_limits: None,
        holes: None,
        color: None,
        detail: None,
    }
}

fn has_holes(terrain: &Terrain, rect: Rect) -> bool {
    let quads = |rect: Rect| rect.size().map(u64::from).iter().product::<u64>();
    terrain.tiles().map(|tile| quads(tile.rect())).sum::<u64>() < quads(rect)
        || terrain.tiles().filter_map(|tile| tile.holes()).flatten().any(|&bits| bits != 0)
}

/// What an image has a pixel for.
#[derive(Clone, Copy)]
enum Grid {
    /// At this detail.
    Samples(u32),
    Quads,
}

/// Writes a grey image strip by strip, so that saving needs no second copy of the terrain.
fn write_png(
    files: &mut NewFiles,
    what: &str,
    rect: Rect,
    grid: Grid,
    depth: png::BitDepth,
    rows: impl Fn(Rect) -> std::result::Result<Vec<u8>, TerrainError>,
) -> Result<ImageKeys> {
    let (size, shared_rows) = match grid {
        Grid::Samples(detail) => (rect.samples(detail), 1),
        Grid::Quads => (rect.size().map(|side| side as usize), 0),
    };
    check_size(size).map_err(|error| format!("{what}: {error}"))?;
    let name = files.write(what, "png", |out| -> std::result::Result<(), Box<dyn Error>> {
        let mut encoder = png::Encoder::new(out, size[0] as u32, size[1] as u32);
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_depth(depth);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer()?;
        for top in (rect.min[1]..rect.max[1]).step_by(STRIP_QUADS as usize) {
            let bytes =
                rows(Rect::new([rect.min[0], top], [rect.max[0], rect.max[1].min(top + STRIP_QUADS)]))?;
            let repeated = if top == rect.min[1] { 0 } else { shared_rows * size[0] * (depth as usize / 8) };
            std::io::Write::write_all(&mut stream, &bytes[repeated..])?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    })?;
    Ok(ImageKeys::new(Located::new(name)))
}
