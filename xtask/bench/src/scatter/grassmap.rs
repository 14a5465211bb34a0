//! The CPU grass map, to set against the scatter that it feeds.

use super::grow::standard_plants;
use super::suite::Suite;
use super::workload::{self, HEIGHT_RANGE, Workload};
use anyhow::Result;
use std::hint::black_box;
use sward_grassmap::{GrassMap, Mask, MaskSettings, Noise, cpu};
use sward_terrain::{Layout, Rect, Terrain, TerrainSettings};

const LAYERS: [&str; 4] = ["lush", "dry", "dirt", "flow"];

pub fn add_rows<'a>(suite: &mut Suite<'a>, workload: &'a Workload) -> Result<()> {
    let rows = [
        ("grassmap_cpu", "heights and four masks: a layer, a sum, a difference, a product", None),
        ("grassmap_cpu_noise", "the same with noise on one mask", Some(Noise::new(12.0, 0.6))),
    ];
    for (name, about, noise) in rows {
        suite.add(name, about, || {
            let (terrain, rect) = terrain(workload)?;
            let masks = masks(terrain.layout(), noise)?;
            let (plants, mut map) = (standard_plants(workload)?, GrassMap::default());
            Ok(move |_: &mut _| {
                for component in terrain.layout().components_in(rect) {
                    cpu::draw(
                        &terrain,
                        &masks,
                        terrain.layout().component_rect(component),
                        black_box(&mut map),
                    )?;
                }
                Ok(plants)
            })
        })?;
    }
    Ok(())
}

/// The workload's hills, with its mask as each of four layers, shifted.
pub fn terrain(workload: &Workload) -> Result<(Terrain, Rect)> {
    let mut settings = TerrainSettings::default();
    settings.height_range = HEIGHT_RANGE;
    settings.layers = LAYERS.map(String::from).into();
    let (rect, samples) = (Rect::new([0, 0], workload.quads().map(|quads| quads as i32)), workload.samples());
    let heights = workload::sample([0, 0], samples, workload::height);
    let mut terrain = Terrain::from_heights(Layout::new(settings)?, rect, &heights)?;
    for layer in 0..LAYERS.len() {
        terrain.write_layer(layer, rect, &workload::sample([layer * 37; 2], samples, workload::weight))?;
    }
    Ok((terrain, rect))
}

fn masks(layout: &Layout, noise: Option<Noise>) -> Result<Vec<Mask>> {
    let mut settings = LAYERS.map(|layer| {
        let mut settings = MaskSettings::default();
        settings.layers.push((layer.into(), 1.0));
        settings
    });
    settings[0].noise = noise;
    settings[1].layers.push(("lush".into(), 0.3));
    settings[2].minus.push(("dry".into(), 1.0));
    settings[3].times.push("lush".into());
    settings.iter().zip(LAYERS).map(|(settings, name)| Ok(Mask::new(settings, layout, 0, name)?)).collect()
}
