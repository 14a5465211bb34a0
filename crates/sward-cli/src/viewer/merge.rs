//! Carries unsaved work over to a scene that was loaded again.
//!
//! A scene has three parts that both the viewer and other programs change: the terrain, the settings of its plants,
//! and the hand-placed plants. Each comes from whichever side changed it.

use sward_files::Scene;
use sward_runtime::World;

use super::compare::Parts;
use super::document::Document;
use super::history::Meshes;

const TERRAIN: &str = "the terrain";
const SETTINGS: &str = "the plants' settings";
const FOLIAGE: &str = "the hand-placed plants";

pub struct Merged {
    pub world: World,
    pub meshes: Meshes,
    /// Whether it holds anything that the files do not.
    pub has_unsaved_work: bool,
}

/// `theirs` says how `loaded` differs from the stored scene. The error names a part that both sides changed.
pub fn merge(document: &Document, loaded: &Scene, theirs: Parts) -> Result<Merged, &'static str> {
    let edited = document.world();
    let ours = Parts::between(&document.stored.world, edited);
    let mut world = loaded.world.clone();
    let mut meshes = loaded.meshes.clone();

    if !theirs.terrain {
        // Even with no edits this is worth doing: the history then shares its tiles with the new world.
        world.edit_terrain(|terrain| terrain.restore(edited.terrain())).map_err(|_| TERRAIN)?;
    } else if ours.terrain {
        return Err(TERRAIN);
    }
    if ours.settings {
        if theirs.settings {
            return Err(SETTINGS);
        }
        world.set_flora(edited.flora().clone()).map_err(|_| SETTINGS)?;
        for (variety, lods) in &document.meshes {
            meshes.entry(variety.clone()).or_insert_with(|| lods.clone());
        }
    }
    if ours.foliage {
        if theirs.foliage {
            return Err(FOLIAGE);
        }
        world.set_foliage(edited.foliage().clone());
    }
    Ok(Merged { world, meshes, has_unsaved_work: ours.terrain || ours.settings || ours.foliage })
}
