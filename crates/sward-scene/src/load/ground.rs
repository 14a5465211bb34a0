//! Builds a terrain from a scene's images.

use std::path::Path;

use sward_raster::{HeightReader, HeightRequest, Raster};
use sward_runtime::terrain::{Layout, Rect, Terrain, TerrainSettings};

use super::color::ColorImage;
use super::image::Image;
use super::planes::Planes;
use super::weights::WeightImages;
use crate::document::Node;
use crate::error::{Fault, Result};
use crate::keys::{ImageKeys, TerrainKeys};
use crate::{Inputs, Store};

/// Heights and layers together. 16,385² samples with 64 layers take about half of it.
const MAX_TERRAIN_BYTES: u64 = 32 << 30;
/// Files whose decoders hold more than this are read one at a time.
const MAX_PARALLEL_BUFFER: usize = 32 << 20;

/// A terrain whose images are not yet open.
pub struct Ground<'a> {
    store: &'a Store<'a>,
    keys: &'a TerrainKeys,
    /// `[terrain]`, for the places of errors.
    table: Node<'a>,
    /// Whole but for `height_range` and `detail`, which depend on the images.
    settings: TerrainSettings,
    heightmap: Image<'a>,
    layers: Vec<Image<'a>>,
    holes: Option<Image<'a>>,
    color: Option<Image<'a>>,
}

impl<'a> Ground<'a> {
    /// Checks all that can be checked without the images.
    pub fn new(
        keys: &'a TerrainKeys,
        layers: &'a [(String, ImageKeys)],
        table: Node<'a>,
        store: &'a Store<'a>,
        folder: &Path,
    ) -> Result<Self> {
        let mut settings = keys.settings.clone();
        settings.layers = layers.iter().map(|(name, _)| name.clone()).collect();
        let ground = Self {
            store,
            keys,
            table,
            settings,
            heightmap: Image::new("heightmap", &keys.heightmap, store, folder),
            layers: layers
                .iter()
                .map(|(name, keys)| Image::new(format!("layer `{name}`,"), keys, store, folder))
                .collect(),
            holes: keys.holes.as_ref().map(|keys| Image::new("hole mask", keys, store, folder)),
            color: keys.color.as_ref().map(|keys| Image::new("ground colour", keys, store, folder)),
        };
        ground.layout(ground.settings.clone())?;
        Ok(ground)
    }

    /// Opens every image, lets `check` refuse the layout, and only then decodes them.
    pub fn load(&self, inputs: &mut Inputs, check: impl FnOnce(&Layout) -> Result<()>) -> Result<Terrain> {
        let heightmap = self.open_heightmap(inputs)?;
        let size = heightmap.header().size;
        let images =
            WeightImages::open(&self.layers, self.holes.as_ref(), heightmap.header(), self.store, inputs)?;
        let color =
            self.color.as_ref().map(|image| ColorImage::open(image, heightmap.header(), self.store, inputs));
        let color = color.transpose()?;

        let detail = self.keys.detail.unwrap_or_else(|| images.nearest_detail());
        let layer_size = size.map(|side| (side - 1) * detail as usize + 1);
        self.check_memory(size, layer_size, detail)?;

        // A wrong byte order shows first as absurd heights, so a header's doubts go with the error.
        let height_fault = |error| {
            let doubts: String = heightmap.header().notes.iter().map(|note| format!("; {note}")).collect();
            self.heightmap.fault(format_args!("{error}{doubts}"))
        };
        let request = self.height_request();
        let reader = HeightReader::new(&heightmap, &request).map_err(height_fault)?;
        let mut settings = self.settings.clone();
        settings.detail = detail;
        settings.height_range = reader.limits();
        let layout = self.layout(settings)?;
        check(&layout)?;
        inputs.notes.extend(self.unit_notes(&heightmap, reader.step(), &layout));

        let streams = |raster: &Raster| raster.header().buffer_bytes <= MAX_PARALLEL_BUFFER;
        let (heights, weights) = if streams(&heightmap) && images.rasters().all(streams) {
            rayon::join(|| reader.read(), || images.decode_in_parallel())
        } else {
            let weights = images.decode_in_turn();
            (reader.read(), weights)
        };
        let heights = heights.map_err(height_fault)?;
        inputs.notes.extend(heights.notes.iter().map(|note| self.heightmap.say(note)));
        inputs.has_voids = heights.voids.is_some();

        if heights.ignores_transparency && self.holes.is_none() && request.channel.is_none() {
            inputs.notes.push(self.heightmap.say(
                "its transparent samples are ground like the rest; to make holes of them, \
                 name it under `holes` too, with `channel = \"a\"` and `invert = true`",
            ));
        }

        inputs.colors.image = color.map(ColorImage::decode).transpose()?;
        let named = self.settings.layers.iter().zip(&self.layers);
        inputs.colors.layers =
            named.filter_map(|(name, image)| Some((name.clone(), image.keys.color?))).collect();

        let mut layers = images.in_order(weights, inputs)?;
        let mut holes = self.holes.as_ref().and_then(|_| layers.pop());
        let per_quad = self.keys.holes.as_ref().is_some_and(|keys| keys.per_quad);
        let planes = Planes {
            heights: heights.plane,
            voids: heights.voids,
            layers: layers.into_iter().map(|layer| layer.at_size(layer_size)).collect(),
            quad_holes: holes.take_if(|_| per_quad).map(|holes| holes.plane),
            sample_holes: holes.map(|holes| holes.at_size(size)),
        };
        let first = self.keys.first_sample;
        let rect = Rect::new(first, [0, 1].map(|axis| first[axis] + size[axis] as i32 - 1));
        planes.into_terrain(&layout, rect).map_err(|error| self.heightmap.fault(error))
    }

    fn layout(&self, settings: TerrainSettings) -> Result<Layout> {
        Layout::new(settings)
            .map_err(|error| Fault::new(self.table.place_of(error.field().unwrap_or_default()), error))
    }

    fn open_heightmap(&self, inputs: &mut Inputs) -> Result<Raster> {
        let raster = self.heightmap.open(self.store, inputs)?;
        let [width, height] = raster.header().size;
        if width == 1 || height == 1 {
            return Err(self
                .heightmap
                .fault(format_args!("it is {width} × {height}, but a terrain needs 2 × 2")));
        }
        if let Some(range) = self.table.get("height_range").filter(|_| raster.header().format == "SRTM") {
            return Err(range.fault("does not go with a .hgt file, which holds metres"));
        }
        inputs.heightmap = Some(self.heightmap.info(&raster));
        Ok(raster)
    }

    fn check_memory(&self, size: [usize; 2], layer_size: [usize; 2], detail: u32) -> Result<()> {
        let samples = |[width, height]: [usize; 2]| width as u64 * height as u64;
        let count = self.layers.len();
        let bytes = 2 * samples(size) + count as u64 * samples(layer_size);
        if bytes > MAX_TERRAIN_BYTES {
            let message = format!(
                "{count} layers at `detail = {detail}` take {} GiB, past the limit of 32",
                bytes >> 30
            );
            return Err(Fault::new(self.table.place_of("detail"), message));
        }
        Ok(())
    }

    fn height_request(&self) -> HeightRequest {
        let image = &self.keys.heightmap;
        let mut request = HeightRequest::default();
        request.channel = image.channel.clone();
        request.flip = image.flip;
        request.no_data = image.no_data;
        request.range = self.keys.height_range;
        request.limits = self.keys.height_limits;
        request
    }

    fn unit_notes(&self, heightmap: &Raster, step: Option<f64>, layout: &Layout) -> Vec<String> {
        let mut notes = Vec::new();
        let spacing = layout.settings().spacing;
        if let (Some(own), None) = (heightmap.header().spacing, self.table.get("spacing")) {
            let [x, z] = own.metres;
            if (x - 1.0).abs().max((z - 1.0).abs()) > 1e-3 {
                let unit = if own.unit_unknown || own.distorted { "map units" } else { "m" };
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
        notes.iter().map(|note| self.heightmap.say(note)).collect()
    }
}
