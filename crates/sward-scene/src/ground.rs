//! Builds a terrain from a scene's images.

use rayon::prelude::*;
use sward_runtime::terrain::{Layout, Rect, Terrain};

use super::Inputs;
use super::error::{Fault, Result};
use super::planes::Planes;
use super::terrain_keys::{TerrainKeys, WeightKeys};
use super::image_keys::ImageKeys;
use sward_raster::{HeightReader, Raster, RasterError, Resampled, WeightRequest, Weights, read_weights};

/// Heights and layers together. 16,385² samples with 64 layers take about half of it.
const MAX_TERRAIN_BYTES: u64 = 32 << 30;
/// Files whose decoders hold more than this are read one at a time.
const MAX_PARALLEL_BUFFER: usize = 32 << 20;

/// A file and the layers, then the hole mask, that come from it, by their places in that order.
struct Source<'k, 'a> {
    raster: Raster,
    uses: Vec<(usize, &'k WeightKeys<'a>)>,
}

/// Opens every image, lets `check` refuse the layout, and only then decodes them.
pub(crate) fn load(
    keys: &TerrainKeys<'_>,
    inputs: &mut Inputs,
    check: impl FnOnce(&Layout) -> Result<()>,
) -> Result<Terrain> {
    let heightmap = keys.heightmap.open()?;
    let size = heightmap.header().size;
    if size.contains(&1) {
        return Err(keys
            .heightmap
            .fault(format_args!("it is {} × {}, but a terrain needs 2 × 2", size[0], size[1])));
    }
    if heightmap.header().format == "SRTM" {
        keys.fields.refuse("height_range", "does not go with a .hgt file, which holds metres")?;
    }
    add_image(inputs, &keys.heightmap, &heightmap);
    inputs.heightmap = Some(keys.heightmap.info(&heightmap));
    let sources = open_weights(keys, size, inputs)?;

    let mut settings = keys.settings.clone();
    if keys.fields.get("detail").is_none() {
        settings.detail = nearest_detail(size, inputs.layers.iter().map(|layer| layer.size));
    }
    let fine = size.map(|side| (side - 1) * settings.detail as usize + 1);
    let bytes = 2 * (size[0] * size[1]) as u64 + (fine[0] as u64 * fine[1] as u64) * keys.layers.len() as u64;
    if bytes > MAX_TERRAIN_BYTES {
        let (detail, count) = (settings.detail, keys.layers.len());
        let message =
            format!("{count} layers at `detail = {detail}` take {} GiB, past the limit of 32", bytes >> 30);
        return Err(Fault::new(keys.fields.node.place_of("detail"), message));
    }
    // A wrong byte order shows first as absurd heights, so a header's doubts go with the error.
    let height_fault = |error| {
        let doubts: String = heightmap.header().notes.iter().map(|note| format!("; {note}")).collect();
        keys.heightmap.fault(format_args!("{error}{doubts}"))
    };
    let reader = HeightReader::new(&heightmap, &keys.heights).map_err(height_fault)?;
    settings.height_range = reader.limits();
    let layout = keys.layout(settings)?;
    check(&layout)?;
    inputs.notes.extend(unit_notes(keys, &heightmap, reader.step(), &layout));

    let streams = |raster: &Raster| raster.header().buffer_bytes <= MAX_PARALLEL_BUFFER;
    let (heights, decoded): (_, Vec<_>) = if streams(&heightmap) && sources.iter().all(|s| streams(&s.raster))
    {
        rayon::join(|| reader.read(), decode_in_parallel(&sources))
    } else {
        let decoded =
            sources.iter().map(|source| read_weights(&source.raster, &source.requests())).collect();
        (reader.read(), decoded)
    };
    let heights = heights.map_err(height_fault)?;
    inputs.notes.extend(heights.notes.iter().map(|note| keys.heightmap.say(note)));
    inputs.has_voids = heights.voids.is_some();

    let mut planes = Vec::new();
    for (source, decoded) in sources.iter().zip(decoded) {
        let decoded = decoded.map_err(|(index, error)| source.uses[index].1.image.fault(error))?;
        for (&(place, keys), Weights { plane, note, .. }) in source.uses.iter().zip(decoded) {
            inputs.notes.extend(note.map(|note| keys.image.say(note)));
            planes.push((place, plane));
        }
    }
    planes.sort_by_key(|(place, _)| *place);
    let mut planes = planes.into_iter().map(|(_, plane)| plane);
    let layers = planes.by_ref().take(keys.layers.len()).map(|plane| Resampled::new(plane, fine)).collect();
    let (quad_holes, sample_holes) =
        if keys.holes_per_quad { (planes.next(), None) } else { (None, planes.next()) };
    let sample_holes = sample_holes.map(|plane| Resampled::new(plane, size));

    let first = keys.first_sample;
    let rect = Rect::new(first, [0, 1].map(|axis| first[axis] + size[axis] as i32 - 1));
    Planes { heights: heights.plane, voids: heights.voids, layers, sample_holes, quad_holes }
        .into_terrain(&layout, rect)
        .map_err(|error| keys.heightmap.fault(error))
}

impl Source<'_, '_> {
    fn requests(&self) -> Vec<WeightRequest> {
        self.uses.iter().map(|(_, keys)| keys.request.clone()).collect()
    }
}

fn decode_in_parallel<'s>(
    sources: &'s [Source<'_, '_>],
) -> impl FnOnce() -> Vec<Result<Vec<Weights>, (usize, RasterError)>> + Send + 's {
    let jobs: Vec<_> = sources.iter().map(|source| (&source.raster, source.requests())).collect();
    move || jobs.par_iter().map(|(raster, requests)| read_weights(raster, requests)).collect()
}

fn open_weights<'k, 'a>(
    keys: &'k TerrainKeys<'a>,
    size: [usize; 2],
    inputs: &mut Inputs,
) -> Result<Vec<Source<'k, 'a>>> {
    let mut sources: Vec<Source<'k, 'a>> = Vec::new();
    for (place, weights) in keys.layers.iter().chain(&keys.holes).enumerate() {
        let image = &weights.image;
        let same = |source: &Source<'_, '_>| {
            let other = &source.uses[0].1.image;
            other.path == image.path && other.hints == image.hints
        };
        let index = sources.iter().position(same).unwrap_or(sources.len());
        if index == sources.len() {
            sources.push(Source { raster: image.open()?, uses: Vec::new() });
            add_image(inputs, image, &sources[index].raster);
        }
        let Source { raster, uses } = &mut sources[index];
        raster.header().check_channel(image.channel.as_ref()).map_err(|error| image.fault(error))?;
        uses.push((place, weights));

        let [width, height] = raster.header().size;
        let is_layer = place < keys.layers.len();
        if is_layer {
            inputs.layers.push(image.info(raster));
        } else if keys.holes_per_quad && [width + 1, height + 1] != size {
            let quads = format!("{} × {}", size[0] - 1, size[1] - 1);
            return Err(
                image.fault(format_args!("it is {width} × {height}, but the terrain has {quads} quads"))
            );
        }
        let stretch = (width * size[1]) as f64 / (height * size[0]) as f64;
        if width.min(height) >= 16 && !(0.8..1.25).contains(&stretch) {
            let (own, other) = (format!("{width} × {height}"), format!("{} × {}", size[0], size[1]));
            inputs
                .notes
                .push(image.say(format_args!("it is {own}, and was stretched over heights of {other}")));
        }
    }
    Ok(sources)
}

fn add_image(inputs: &mut Inputs, image: &ImageKeys<'_>, raster: &Raster) {
    raster.files().for_each(|file| inputs.add_file(file.into()));
    inputs.notes.extend(raster.header().notes.iter().map(|note| image.say(note)));
}

/// The nearest of 1, 2 and 4 to the finest layer's samples for each quad.
fn nearest_detail(size: [usize; 2], layers: impl Iterator<Item = [u32; 2]>) -> u32 {
    let ratios =
        layers.flat_map(|layer| [0, 1].map(|axis| f64::from(layer[axis] - 1) / (size[axis] - 1) as f64));
    match ratios.fold(1.0, f64::max) {
        ..1.5 => 1,
        ..3.0 => 2,
        _ => 4,
    }
}

fn unit_notes(keys: &TerrainKeys<'_>, heightmap: &Raster, step: Option<f64>, layout: &Layout) -> Vec<String> {
    let mut notes = Vec::new();
    let spacing = layout.settings().spacing;
    if let (Some(own), None) = (heightmap.header().spacing, keys.fields.get("spacing")) {
        let [x, z] = own.metres;
        if (x - 1.0).abs().max((z - 1.0).abs()) > 1e-3 {
            let unit = if own.unit_unknown { "map units" } else { "m" };
            notes.push(format!(
                "its samples lie about [{x:.2}, {z:.2}] {unit} apart, but `spacing` is left at 1"
            ));
        }
    }
    let step = step.unwrap_or(0.0).max(layout.height_step());
    let degrees = (step / spacing[0].min(spacing[1])).atan().to_degrees();
    if degrees > 1.0 {
        let step = if step < 0.001 { format!("{step:.1e}") } else { format!("{step:.3}") };
        notes.push(format!(
            "one height step of {step} m makes {degrees:.1}° of slope, so slope limits and alignment will show \
             terraces; use more bits or a narrower range"
        ));
    }
    notes.iter().map(|note| keys.heightmap.say(note)).collect()
}
