//! Describing a scene: what its images hold, and what a bake would make of it.

use std::collections::BTreeMap;
use std::path::Path;

use indicatif::HumanBytes;
use serde::Serialize;
use sward_files::{ImageInfo, Scene};
use sward_runtime::{Instance, Rect, Terrain, Tile};

use super::cost::Costs;
use crate::console::{self, grouped};

#[derive(Serialize)]
struct Summary {
    seed: u64,
    heightmap: Option<Image>,
    samples: [usize; 2],
    spacing: [f64; 2],
    /// Metres along x and z.
    size: [f64; 2],
    origin: [f64; 3],
    /// The lowest and highest ground, in world metres.
    height_range: [f64; 2],
    /// What the 16 bits span, in world metres.
    height_limits: [f64; 2],
    components: usize,
    component_quads: u32,
    detail: u32,
    hole_quads: u64,
    terrain_bytes: u64,
    layers: BTreeMap<String, Layer>,
    /// The expected plants of each variety.
    varieties: BTreeMap<String, u64>,
    expected_instances: u64,
    expected_bytes: u64,
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Costs>,
}

#[derive(Serialize)]
struct Image {
    file: String,
    format: String,
    size: [u32; 2],
}

#[derive(Serialize)]
struct Layer {
    #[serde(flatten)]
    image: Option<Image>,
    /// The mean weight, from 0 to 1.
    coverage: f64,
}

pub fn describe(path: &Path, json: bool, cost: bool) -> anyhow::Result<()> {
    let scene = Scene::load(path)?;
    console::notes(&scene.notes);
    let mut summary = Summary::new(&scene)?;
    if cost {
        summary.cost = Some(Costs::measure(&scene.world, summary.size.iter().product())?);
    }
    if json {
        console::print_json(&serde_json::to_string_pretty(&summary)?)
    } else {
        console::print_lines(&summary.to_lines(path, &scene))
    }
}

impl Summary {
    fn new(scene: &Scene) -> anyhow::Result<Self> {
        let (terrain, flora) = (scene.world.terrain(), scene.world.flora());
        let (layout, rect) = (terrain.layout(), terrain.extent().unwrap_or(Rect::EMPTY));
        let settings = layout.settings();
        let heights = terrain.tiles().flat_map(Tile::heights);
        let extremes =
            heights.fold([u16::MAX, 0], |[low, high], &height| [low.min(height), high.max(height)]);
        let holes = terrain.tiles().filter_map(Tile::holes).flatten();
        let layer = |index| Layer {
            image: scene.layer_image(index).map(Image::new),
            coverage: coverage(terrain, index),
        };
        let expected = scene.world.estimate(None)?.into_iter().map(|plants| plants.round() as u64);
        let varieties: BTreeMap<_, _> =
            flora.varieties().map(|variety| variety.name.clone()).zip(expected).collect();
        let expected_instances = varieties.values().copied().fold(0, u64::saturating_add);
        Ok(Self {
            seed: flora.seed,
            heightmap: scene.heightmap_image().map(Image::new),
            samples: rect.samples(1),
            spacing: settings.spacing,
            size: [0, 1].map(|axis| f64::from(rect.size()[axis]) * settings.spacing[axis]),
            origin: settings.origin,
            height_range: extremes.map(|height| layout.height_to_metres(height)),
            height_limits: [0, u16::MAX].map(|height| layout.height_to_metres(height)),
            components: layout.components_in(rect).count(),
            component_quads: settings.component_quads,
            detail: settings.detail,
            hole_quads: holes.map(|bits| u64::from(bits.count_ones())).sum(),
            terrain_bytes: terrain.bytes() as u64,
            layers: settings.layers.iter().cloned().zip((0..).map(layer)).collect(),
            varieties,
            expected_instances,
            expected_bytes: expected_instances.saturating_mul(size_of::<Instance>() as u64),
            notes: scene.notes.clone(),
            cost: None,
        })
    }

    fn to_lines(&self, path: &Path, scene: &Scene) -> Vec<String> {
        let Self {
            samples, spacing, size, height_range: [low, high], height_limits: [floor, ceiling], ..
        } = self;
        let (plants, bytes) = (grouped(self.expected_instances), HumanBytes(self.expected_bytes));
        let mut lines = vec![
            format!("{}: about {plants} plants, {bytes} of instances", path.display()),
            format!("Seed     {}", self.seed),
            format!(
                "Terrain  {} × {} samples, {} × {} m apart: {:.1} × {:.1} m",
                samples[0], samples[1], spacing[0], spacing[1], size[0], size[1]
            ),
            format!(
                "         {} {} of {} quads, {} in memory",
                grouped(self.components as u64),
                if self.components == 1 { "component" } else { "components" },
                self.component_quads,
                HumanBytes(self.terrain_bytes)
            ),
            format!("Heights  {low:.2} to {high:.2} m, within limits of {floor:.2} to {ceiling:.2} m"),
        ];
        lines.extend(self.heightmap.as_ref().map(|image| format!("         {image}")));
        if self.hole_quads > 0 {
            let quads = if self.hole_quads == 1 { "quad" } else { "quads" };
            lines.push(format!("Holes    {} {quads}", grouped(self.hole_quads)));
        }
        if !self.layers.is_empty() {
            lines.push(format!("Layers   coverage, at detail {}", self.detail));
        }
        for name in &scene.world.terrain().layout().settings().layers {
            let Layer { image, coverage } = &self.layers[name];
            let source = image.as_ref().map(|image| format!(" ({image})")).unwrap_or_default();
            lines.push(format!("  {:>5.1}%  {name}{source}", 100.0 * coverage));
        }
        lines.push(if self.varieties.is_empty() { "No varieties" } else { "Expected plants" }.into());
        for variety in scene.world.flora().varieties() {
            let count = grouped(self.varieties[&variety.name]);
            lines.push(format!("  {count:>0$}  {1}", plants.len(), variety.name));
        }
        lines.extend(self.cost.iter().flat_map(Costs::to_lines));
        lines
    }
}

impl Image {
    fn new(info: &ImageInfo) -> Self {
        Self { file: info.path.display().to_string(), format: info.format.clone(), size: info.size }
    }
}

impl std::fmt::Display for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {} × {}, {}", self.file, self.size[0], self.size[1], self.format)
    }
}

/// The mean weight of a layer. A sample that two tiles share counts once.
fn coverage(terrain: &Terrain, layer: usize) -> f64 {
    let (detail, rect) = (terrain.layout().settings().detail, terrain.extent().unwrap_or(Rect::EMPTY));
    let tile_sum = |tile: &Tile| -> u64 {
        let [columns, rows] = [0, 1].map(|axis| usize::from(tile.rect().min[axis] > rect.min[axis]));
        let lines =
            tile.layer(layer).unwrap_or_default().chunks_exact(tile.rect().samples(detail)[0]).skip(rows);
        lines
            .map(|line| u64::from(line[columns..].iter().map(|&weight| u32::from(weight)).sum::<u32>()))
            .sum()
    };
    let [width, height] = rect.samples(detail);
    terrain.tiles().map(tile_sum).sum::<u64>() as f64 / (255.0 * width as f64 * height as f64)
}
