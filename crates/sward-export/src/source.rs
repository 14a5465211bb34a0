use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DVec2, DVec3};
use sward_mesh::{Builtin, Mesh};
use sward_runtime::Variety;
use sward_runtime::terrain::{Rect, Terrain};

use super::{ExportError, ExportSettings};
use sward_scene::Scene;

/// The scene being exported, in the terms that every format needs.
pub struct Source<'a> {
    pub scene: &'a Scene,
    pub settings: ExportSettings,
    pub varieties: Vec<&'a Variety>,
    /// Of the chosen varieties only.
    indices: HashMap<&'a str, usize>,
    default_mesh: Arc<Mesh>,
}

impl<'a> Source<'a> {
    pub fn new(scene: &'a Scene, settings: &ExportSettings) -> Self {
        let varieties: Vec<_> = scene.world.flora().varieties().collect();
        let is_chosen = |name: &str| settings.varieties.as_ref().is_none_or(|names| names.contains(name));
        let names = varieties.iter().map(|variety| &*variety.name);
        let indices = names.zip(0..).filter(|(name, _)| is_chosen(name)).collect();
        Self {
            scene,
            settings: settings.clone(),
            varieties,
            indices,
            default_mesh: Arc::new(Builtin::Tuft.mesh(0)),
        }
    }

    pub fn variety_index(&self, name: &str) -> Result<usize, ExportError> {
        self.indices.get(name).copied().ok_or_else(|| ExportError::UnknownVariety(name.to_owned()))
    }

    /// The indices of the varieties that the export holds, in order.
    pub fn chosen(&self) -> impl Iterator<Item = usize> {
        (0..self.varieties.len()).filter(|&index| self.indices.contains_key(&*self.varieties[index].name))
    }

    /// A variety's finest mesh. One that has none gets the scene file's default.
    pub fn mesh(&self, variety: usize) -> &Arc<Mesh> {
        let finest = self.scene.meshes.get(&*self.varieties[variety].name).and_then(|lods| lods.first());
        finest.filter(|mesh| !mesh.parts().is_empty()).unwrap_or(&self.default_mesh)
    }

    pub fn chosen_meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.meshes_of(self.chosen())
    }

    /// The varieties' finest meshes. One that several share comes once.
    pub fn meshes_of(&self, varieties: impl Iterator<Item = usize>) -> impl Iterator<Item = &Mesh> {
        let mut seen = HashSet::new();
        let all = varieties.map(|variety| self.mesh(variety));
        all.filter(move |mesh| seen.insert(Arc::as_ptr(mesh))).map(|mesh| &**mesh)
    }

    pub fn terrain(&self) -> &'a Terrain {
        self.scene.world.terrain()
    }

    /// The position of an export's root, which everything else is measured from.
    ///
    /// Most readers keep transforms as f32, which cannot hold a millimetre beyond 8 km. So a far terrain's
    /// origin is kept in the root alone, where a user can reset it and lose nothing. It does not depend on
    /// the region, so the parts of one terrain still meet after that.
    pub fn anchor(&self) -> DVec3 {
        let origin = DVec3::from(self.terrain().layout().settings().origin);
        if origin.abs().max_element() > 8192.0 { origin } else { DVec3::ZERO }
    }

    /// Where a sample lies, in world x and z.
    pub fn sample_position(&self, sample: [i32; 2]) -> DVec2 {
        self.terrain().layout().sample_position(sample).into()
    }

    /// The terrain's quads that the region touches.
    pub fn quads(&self) -> Option<Rect> {
        let extent = self.terrain().extent().filter(|extent| !extent.is_empty())?;
        let Some(region) = &self.settings.region else { return Some(extent) };
        extent.intersection(self.terrain().layout().quads_under(region.min, region.max))
    }

    /// The lowest and highest corners of the terrain within the region, if they have any area in common.
    pub fn area(&self) -> Option<[DVec2; 2]> {
        let quads = self.quads()?;
        let [mut min, mut max] = [quads.min, quads.max].map(|corner| self.sample_position(corner));
        if let Some(region) = &self.settings.region {
            (min, max) = (min.max(region.min.into()), max.min(region.max.into()));
        }
        min.cmplt(max).all().then_some([min, max])
    }
}
