//! How two worlds differ.

use sward_runtime::{Terrain, World};

/// The parts in which two worlds differ.
#[derive(Clone, Copy)]
pub struct Parts {
    pub terrain: bool,
    pub settings: bool,
    pub foliage: bool,
}

impl Parts {
    /// This reads every sample that the two do not share.
    pub fn between(a: &World, b: &World) -> Self {
        Self {
            terrain: terrains_differ(a.terrain(), b.terrain()),
            settings: a.flora() != b.flora(),
            foliage: a.foliage() != b.foliage(),
        }
    }
}

pub fn terrains_differ(a: &Terrain, b: &Terrain) -> bool {
    !a.clone().restore(b).is_ok_and(|change| change.is_empty())
}

/// Whether two worlds agree in all but their terrain.
pub fn same_plants(a: &World, b: &World) -> bool {
    let [ours, theirs] =
        [a, b].map(|world| world.exclusions().map(|(_, shape, varieties)| (shape, varieties)));
    a.flora() == b.flora() && a.foliage() == b.foliage() && a.removals() == b.removals() && ours.eq(theirs)
}
