//! What one dab of each brush does.

use anyhow::Context;
use glam::{DVec3, Vec3Swizzles};
use sward_runtime::foliage::FoliageBrush;
use sward_runtime::{Brush, Change, Exclusion, Shape, Variety, World};

use super::tools::{Tool, Tools};

/// The share of the radius by which a dab at full strength raises the ground.
const RISE: f64 = 0.03;

/// Applies one dab at a point of the ground, for a stroke that began at the height `level`. It gives what it did to
/// the terrain.
pub fn dab(tools: &Tools, world: &mut World, at: DVec3, level: f64) -> anyhow::Result<Change> {
    let center = at.xz().into();
    let brush = Brush::new(center, tools.radius).with_falloff(tools.falloff);
    let eased = brush.with_strength(tools.strength);
    // Less than one stored step would round to nothing.
    let rise = (RISE * tools.radius * tools.strength).max(world.terrain().layout().height_step());
    Ok(match tools.tool {
        Tool::Paint | Tool::Erase => paint(tools, world, &eased)?,
        Tool::Raise => world.edit_terrain(|terrain| terrain.sculpt(&brush, rise))?,
        Tool::Lower => world.edit_terrain(|terrain| terrain.sculpt(&brush, -rise))?,
        Tool::Flatten => world.edit_terrain(|terrain| terrain.flatten(&eased, level))?,
        Tool::Smooth => world.edit_terrain(|terrain| terrain.smooth(&eased))?,
        Tool::Regrow => {
            world
                .restore_plants(&Exclusion::new(Shape::Circle { center, radius: tools.radius }, 0.0)?, &[])?;
            Change::default()
        }
        Tool::Scatter | Tool::Place | Tool::Remove => {
            dab_foliage(tools, world, center)?;
            Change::default()
        }
        Tool::Select | Tool::Fell | Tool::Path | Tool::Exclude => Change::default(),
    })
}

fn paint(tools: &Tools, world: &mut World, brush: &Brush) -> anyhow::Result<Change> {
    let layout = world.terrain().layout();
    let layer = tools.layer.as_deref().and_then(|name| layout.layer(name));
    let layer = layer.context("This scene has no layers to paint. Add one in the list on the right.")?;
    let names = &layout.settings().layers;
    let blends = |index: &usize| tools.blends && !tools.unblended.contains(&names[*index]);
    let others: Vec<usize> =
        (0..names.len()).filter(|other| *other != layer && blends(other) && blends(&layer)).collect();
    let target = f32::from(tools.tool == Tool::Paint);
    Ok(world.edit_terrain(|terrain| terrain.paint_blended(layer, &others, brush, target))?)
}

fn dab_foliage(tools: &Tools, world: &mut World, center: [f64; 2]) -> anyhow::Result<()> {
    let found = world.flora().foliage.iter().find(|variety| Some(&variety.name) == tools.variety.as_ref());
    let Variety { name, placement, .. } =
        found.context("Add a variety to place first, in the panel on the left.")?.clone();
    let brush = FoliageBrush::new(center, tools.radius, &placement);
    world.edit_foliage(|foliage, terrain| match tools.tool {
        Tool::Scatter => foliage.paint(&name, &brush, terrain).map(drop),
        Tool::Remove => foliage.erase(&name, &brush).map(drop),
        _ => foliage.place(&name, brush.single()).map(drop),
    })?;
    Ok(())
}
