//! `sward-foliage` without the runtime: paint rocks, undo a stroke, save them, and stand them on the ground.

use sward_foliage::{Foliage, FoliageBrush};
use sward_scatter::PlacementSettings;
use sward_terrain::{Layout, Rect, Terrain};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let terrain = Terrain::flat(Layout::new(Default::default())?, Rect::new([0, 0], [100, 100]), 10.0)?;
    let (mut foliage, rocks) = (Foliage::default(), PlacementSettings::with_density(0.2));
    let mut counts = Vec::new();
    for center in [[30.0, 30.0], [70.0, 60.0]] {
        foliage.begin_stroke();
        foliage.paint("rock", &FoliageBrush::new(center, 10.0, &rocks), &terrain)?;
        foliage.end_stroke();
        counts.push(foliage.len("rock"));
    }
    foliage.undo();

    let loaded = Foliage::from_bytes(&foliage.to_bytes())?;
    let instances: Vec<_> =
        loaded.iter().filter_map(|(id, _, plant)| plant.instance(id, &terrain, [0.0; 3])).collect();
    println!("{} rocks, then {}, and {} after an undo", counts[0], counts[1], instances.len());
    assert!(instances.len() == counts[0] && counts[0] < counts[1]);
    Ok(())
}
