//! Carries unsaved work over to a scene that was loaded again.
//!
//! A scene has several [parts](Parts) that both the viewer and other programs change. Each comes from whichever side
//! changed it.

use sward_files::{Scene, SceneEditor};
use sward_runtime::World;

use super::compare::Parts;
use super::document::Document;

const TERRAIN: &str = "the terrain";
const SETTINGS: &str = "the plants' settings";

pub struct Merged {
    pub world: World,
    pub editor: SceneEditor,
    /// Whether it holds anything that the files do not.
    pub has_unsaved_work: bool,
}

/// `theirs` says how `loaded` differs from the stored scene. The error names a part that both sides changed.
pub fn merge(document: &Document, loaded: &Scene, theirs: Parts) -> Result<Merged, &'static str> {
    let edited = document.world();
    let stored = document.stored.editor();
    let mut ours = Parts::between((&document.stored.world, &stored), (edited, &document.editor));
    let has_image_keys = !document.editor.has_images_of(&stored);
    ours.terrain |= has_image_keys;
    let both = [
        (ours.terrain && theirs.terrain, TERRAIN),
        (ours.settings && theirs.settings || ours.meshes && theirs.meshes, SETTINGS),
        (ours.colors && theirs.colors, "the ground's colours"),
        (ours.exclusions && theirs.exclusions, "the exclusions"),
        (ours.foliage && theirs.foliage, "the hand-placed plants"),
        (ours.removals && theirs.removals, "the felled plants"),
    ];
    if let Some((_, part)) = both.into_iter().find(|(is_conflict, _)| *is_conflict) {
        return Err(part);
    }

    let side = |is_ours: bool| if is_ours { edited } else { &loaded.world };
    let mut world = side(ours.exclusions).clone();
    // Even with no edits ours is the better terrain: the history then shares its tiles with the new world.
    let terrain = side(!theirs.terrain).terrain().clone();
    let flora = side(ours.settings).flora().clone();
    world.set_terrain(terrain, flora).map_err(|_| if ours.settings { SETTINGS } else { TERRAIN })?;
    world.set_foliage(side(ours.foliage).foliage().clone());
    world.set_removals(side(ours.removals).removals().clone());

    let mut editor = loaded.editor();
    if has_image_keys {
        editor.take_images_of(&document.editor);
    }
    if ours.meshes {
        editor.take_meshes_of(&document.editor);
    }
    if ours.colors {
        editor.colors.clone_from(&document.editor.colors);
    }
    // A variety from one side may have no meshes on the other.
    for (name, meshes) in document.editor.meshes.iter().chain(&loaded.meshes) {
        if world.flora().varieties().any(|variety| variety.name == *name) {
            editor.meshes.entry(name.clone()).or_insert_with(|| meshes.clone());
        }
    }
    Ok(Merged { world, editor, has_unsaved_work: ours.any() })
}
