//! The open world's flora, one class of plants at a time, baked in memory on a square kilometre.

use super::suite::{Suite, bake};
use crate::highlands::{Highlands, TREES};
use anyhow::{Result, bail};
use sward_runtime::{BakeSettings, Rect, Terrain, TerrainSource, TileState, World};

/// A row's name, what it is, and how the names of its varieties start.
const CLASSES: [(&str, &str, &[&str]); 6] = [
    ("flora_grass", "the open world's 6 grasses, 22 to the m² in all, with their grass maps", &["grass"]),
    ("flora_flower", "its 8 flowers, 0.06 to 0.48 to the m²", &["flower"]),
    ("flora_bracken", "its 4 brackens, 0.4 to the m², which avoid the trees", &["bracken"]),
    ("flora_bush", "its 4 bushes, 0.015 to the m², which avoid the trees", &["bush"]),
    ("flora_tree", "its 5 trees, on one lattice and 6.5 m apart", &TREES),
    ("flora_stone", "its 3 stones, 0.0003 to 0.04 to the m²", &["stone", "boulder", "crag"]),
];

pub fn add_rows(suite: &mut Suite<'_>) -> Result<()> {
    for (name, about, starts) in CLASSES {
        suite.add(name, about, || {
            let world = in_memory()?;
            let names = world.flora().varieties().map(|variety| &variety.name);
            let names = names.filter(|name| starts.iter().any(|start| name.starts_with(start)));
            let mut settings = BakeSettings::default().with_varieties(names);
            settings.threads = 1;
            Ok(move |_: &mut _| bake(&world, &settings))
        })?;
    }
    Ok(())
}

/// About half of this ground is woodland. The tiles are made beforehand, since that is the host's work.
fn in_memory() -> Result<World> {
    let endless = Highlands::at_once()?;
    let layout = endless.terrain().layout();
    let mut terrain = Terrain::empty(layout.clone());
    for index in layout.tiles_in(Rect::new([-252; 2], [756; 2])) {
        let TileState::Ready(tile) = endless.terrain().tile(index) else {
            bail!("there is no tile {index:?}")
        };
        terrain.insert_tile(tile)?;
    }
    Ok(World::new(terrain, endless.flora().clone())?)
}
