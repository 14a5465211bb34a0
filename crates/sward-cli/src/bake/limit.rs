//! `--max-instances`: a slip of a unit must not fill a disk.

use anyhow::{Result, bail};
use indicatif::HumanBytes;
use sward_files::Scene;
use sward_runtime::Region;
use sward_runtime::scatter::{Instance, Sampler};

use crate::console::grouped;

/// For each variety, the plants that it would have under a full mask with no rules.
pub fn candidates(scene: &Scene, region: Option<Region>) -> Vec<f64> {
    let (flora, terrain) = (scene.world.flora(), scene.world.terrain());
    let area = terrain.extent().map_or(0.0, |extent| {
        let [min, max] = [extent.min, extent.max].map(|corner| terrain.layout().sample_position(corner));
        let region = region.unwrap_or(Region::new(min, max));
        (0..2)
            .map(|axis| (max[axis].min(region.max[axis]) - min[axis].max(region.min[axis])).max(0.0))
            .product()
    });
    let grown = flora.grass.iter().flat_map(|grass| &grass.varieties);
    let placed = flora.foliage.iter().map(|variety| scene.world.foliage().len(&variety.name) as f64);
    grown.map(|variety| variety.placement.points_per_square_metre() * area).chain(placed).collect()
}

/// Refuses a bake whose estimate passes the limit, and says where the mistake probably is.
pub fn check_estimate(scene: &Scene, expected: &[f64], limit: u64) -> Result<()> {
    let total: f64 = expected.iter().sum();
    let largest = scene.world.flora().varieties().zip(expected).max_by(|a, b| a.1.total_cmp(b.1));
    let Some((variety, &most)) = largest.filter(|_| total.round() > limit as f64) else { return Ok(()) };

    let terrain = scene.world.terrain();
    let spacing = terrain.layout().settings().spacing;
    let quads = terrain.extent().map_or([0; 2], |extent| extent.size());
    let [width, depth] = [0, 1].map(|axis| grouped((f64::from(quads[axis]) * spacing[axis]).round() as u64));
    let placement = &variety.placement;
    let unit = if placement.sampler == Sampler::Poisson {
        format!("`min_distance` is {}, in metres", placement.min_distance)
    } else if matches!(placement.sampler, Sampler::Rows | Sampler::Path) {
        format!("own `spacing` starts with {}, in metres", placement.spacing[0])
    } else {
        format!(
            "`density` is {}, in plants per m². Unreal counts per 100 m², so its {0} is {} here",
            placement.density,
            (placement.density / 100.0) as f32
        )
    };
    bail!(
        "this bake would grow about {} plants ({} as .sward), and the limit is {}\n  \
         The most, about {}, are of variety {:?}. Check the units:\n  \
         - Its {unit}.\n  \
         - `spacing` is in metres, not centimetres, and makes the terrain {width} × {depth} m.\n  \
         If the count is right, raise --max-instances, or bake in parts with --region.",
        grouped(total.round() as u64),
        HumanBytes((total * size_of::<Instance>() as f64) as u64),
        grouped(limit),
        grouped(most.round() as u64),
        variety.name,
    )
}

/// Stops a bake that passes the limit although its estimate did not.
pub fn check_count(count: u64, variety: &str, limit: u64) -> Result<()> {
    if count > limit {
        bail!(
            "this bake passed the limit of {} plants while growing variety {variety:?}; \
             raise --max-instances, or bake in parts with --region",
            grouped(limit)
        );
    }
    Ok(())
}
