//! How two scenes differ.

use sward_files::{Scene, SceneEditor};
use sward_runtime::{Exclusion, Shape, Terrain, World};

/// The parts in which two scenes differ.
#[derive(Clone, Copy)]
pub struct Parts {
    pub terrain: bool,
    pub settings: bool,
    pub meshes: bool,
    pub colors: bool,
    pub exclusions: bool,
    pub foliage: bool,
    pub removals: bool,
}

impl Parts {
    /// This reads every sample that the two do not share.
    pub fn between((a, a_editor): (&World, &SceneEditor), (b, b_editor): (&World, &SceneEditor)) -> Self {
        Self {
            terrain: terrains_differ(a.terrain(), b.terrain()),
            settings: a.flora() != b.flora(),
            meshes: a_editor.meshes != b_editor.meshes,
            colors: a_editor.colors != b_editor.colors,
            exclusions: !have_same_exclusions(a, b),
            foliage: a.foliage() != b.foliage(),
            removals: a.removals() != b.removals(),
        }
    }

    pub fn between_scenes(a: &Scene, b: &Scene) -> Self {
        Self::between((&a.world, &a.editor()), (&b.world, &b.editor()))
    }

    pub fn any(self) -> bool {
        let Self { terrain, settings, meshes, colors, exclusions, foliage, removals } = self;
        terrain || settings || meshes || colors || exclusions || foliage || removals
    }
}

pub fn terrains_differ(a: &Terrain, b: &Terrain) -> bool {
    !a.clone().restore(b).is_ok_and(|change| change.is_empty())
}

/// Whether one came from the other by edits, and not from images that were read again.
pub fn shares_a_texture(a: &Terrain, b: &Terrain) -> bool {
    a.tiles().zip(b.tiles()).any(|(a, b)| std::ptr::eq(a.heights(), b.heights()))
}

/// One that follows a path is the same wherever the path runs, since that is a matter of the settings.
fn have_same_exclusions(a: &World, b: &World) -> bool {
    let is_same = |a: &Exclusion, b: &Exclusion| match (a.shape(), b.shape()) {
        (Shape::Path { width, .. }, Shape::Path { width: other, .. }) if a.path_name().is_some() => {
            a.path_name() == b.path_name() && width == other && a.fade() == b.fade()
        }
        _ => a == b,
    };
    a.exclusions().count() == b.exclusions().count()
        && a.exclusions()
            .zip(b.exclusions())
            .all(|((_, a, names), (_, b, others))| is_same(a, b) && names == others)
}
