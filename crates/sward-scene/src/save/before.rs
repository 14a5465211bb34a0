//! What a document describes before a save brings it up to date.

use sward_mesh::Mesh;
use sward_runtime::{ExclusionId, Flora, Foliage, Removals, Terrain, Variety, World};
use toml_edit::Table;

use super::{Result, exclusions};
use crate::document::{Node, edit};
use crate::keys::{ExcludeKeys, TERRAIN, TerrainKeys, TopKeys, VarietyKeys};
use crate::scene::Saved;
use crate::{Inputs, Meshes};

/// The default is that of an empty document.
#[derive(Default)]
pub struct Before {
    /// `None` if every image is to be written.
    pub terrain: Option<Terrain>,
    pub flora: Flora,
    pub meshes: Meshes,
    /// In the order of their tables, each with its id if that is known.
    pub exclusions: Vec<(Option<ExclusionId>, ExcludeKeys)>,
    pub foliage: Foliage,
    pub removals: Removals,
}

impl Before {
    /// For the scene's own file.
    pub fn of_saved(Saved { world, meshes }: &Saved) -> Self {
        Self {
            terrain: Some(world.terrain().clone()),
            flora: world.flora().clone(),
            meshes: meshes.clone(),
            exclusions: exclusions::keys_of(world).into_iter().map(|(id, keys)| (Some(id), keys)).collect(),
            foliage: world.foliage().clone(),
            removals: world.removals().clone(),
        }
    }

    /// For a copy of a scene's text that is to stand elsewhere. No file that the text names counts, so all are named anew.
    pub fn of_copy(top: &mut Table, keys: TopKeys, saved: Option<&Saved>, inputs: &mut Inputs) -> Self {
        let varieties = |all: Vec<VarietyKeys>| -> Vec<Variety> {
            let no_meshes = Mesh::bounds_around(&[]);
            all.into_iter().map(|keys| keys.variety.with_bounds(keys.bounds.unwrap_or(no_meshes))).collect()
        };
        let mut flora = Flora::new(keys.seed);
        flora.paths.extend(keys.paths);
        flora.masks.extend(keys.masks);
        flora.foliage = varieties(keys.foliage_varieties);
        for mut keys in keys.grass {
            keys.grass.varieties = varieties(keys.varieties);
            flora.grass.push(keys.grass);
        }
        let known = saved.map(|saved| exclusions::keys_of(&saved.world));
        let known = known.filter(|known| known.len() == keys.excludes.len()).unwrap_or_default();
        let exclusions = keys.excludes.into_iter().enumerate().map(|(index, exclude)| {
            (known.get(index).map(|(id, _)| *id), ExcludeKeys::new(&exclude.exclusion, exclude.varieties))
        });
        inputs.colors.layers =
            keys.layers.into_iter().filter_map(|(name, image)| Some((name, image.color?))).collect();
        for key in ["foliage", "removals"] {
            edit::set(top, key, None);
        }
        Self { flora, exclusions: exclusions.collect(), ..Self::default() }
    }
}

/// Readies a document's terrain and layers for every image to be written anew.
pub fn clear_ground(top: &mut Table, world: &World, has_color: bool, inputs: &mut Inputs) -> Result<()> {
    let terrain = world.terrain();
    let settings = terrain.layout().settings();
    let first_sample = terrain.extent().unwrap_or_default().min;
    let table = edit::child(top, "terrain")?;
    let keys = TERRAIN.read(Node::root(table)).map_err(|fault| fault.message)?;
    let old = TerrainKeys { settings: keys.settings, first_sample: keys.first_sample, ..Default::default() };
    TERRAIN.update(
        table,
        Some(&old),
        &TerrainKeys { settings: settings.clone(), first_sample, ..Default::default() },
    )?;
    if !has_color {
        edit::set(table, "color", None);
    }
    inputs.colors.image = None;
    if top.contains_key("layers") {
        edit::retain(edit::child(top, "layers")?, |name| terrain.layout().layer(name).is_some());
    }
    inputs.colors.layers.retain(|name, _| terrain.layout().layer(name).is_some());
    Ok(())
}
