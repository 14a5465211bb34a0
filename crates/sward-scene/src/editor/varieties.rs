//! The keys of a variety, and the meshes that they name.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use sward_mesh::Mesh;
use sward_runtime::{Flora, PlacementSettings, Sampler, Variety, World};

use super::values::{self, Values};
use super::{EditError, KeyKind, Result, SceneEditor, SceneKey};
use crate::keys::{TopKeys, VARIETY, VarietyKeys};
use crate::load::FloraLoader;
use crate::save::{MeshNames, meshes_of, variety_keys};
use crate::{Inputs, Store};

/// What a variety that is placed by hand cannot have.
const ONLY_GROWN: [&str; 5] = ["lattice", "share", "avoid", "near", "yaw_from"];

/// Meshes, and the files that were read for them.
pub(super) struct Loaded {
    pub meshes: Vec<Arc<Mesh>>,
    inputs: Inputs,
}

fn find<'a>(world: &'a World, name: &str) -> &'a Variety {
    world.flora().varieties().find(|variety| variety.name == name).expect("the part is in the world")
}

/// Fits the keys that any variety has to this one.
pub fn adapted(mut keys: Vec<SceneKey>, world: &World, name: &str) -> Vec<SceneKey> {
    let Variety { placement, bounds, .. } = find(world, name);
    let is_placed = world.flora().foliage.iter().any(|variety| variety.name == name);
    keys.retain(|key| !(is_placed && ONLY_GROWN.contains(&key.name)));
    let at_one_metre = PlacementSettings::with_min_distance(1.0).points_per_square_metre();
    for key in &mut keys {
        match (key.name, &mut key.kind) {
            ("sampler", KeyKind::Words(words)) if is_placed => {
                words.retain(|word| word != "rows" && word != "path")
            }
            ("spacing", KeyKind::Array(one, _)) if placement.sampler == Sampler::Path => {
                key.kind = (**one).clone()
            }
            ("jitter", _) => key.default = Some(json!(crate::keys::default_jitter(placement.sampler))),
            ("bounds", _) => {
                key.example = json!(bounds.map(|corner| corner.map(|metres| rounded(metres.into()))))
            }
            // A change of sampler keeps about as many plants.
            ("min_distance", _) if placement.sampler != Sampler::Path => {
                key.example = json!(
                    rounded((at_one_metre / placement.points_per_square_metre()).sqrt()).clamp(0.008, 800.0)
                );
            }
            ("avoid" | "near", KeyKind::List(member)) => {
                leave_out_variety(member, name);
                key.example = key.kind.example();
            }
            _ => {}
        }
    }
    keys
}

/// No variety can avoid itself, or grow near itself.
fn leave_out_variety(table: &mut KeyKind, name: &str) {
    let KeyKind::Table(keys) = table else { return };
    for key in keys {
        if let KeyKind::Words(names) = &mut key.kind {
            names.retain(|own| own != name);
            key.example = key.kind.example();
        }
    }
}

/// To three figures, which reads well in the scene's file.
pub fn rounded(value: f64) -> f64 {
    crate::starter::rounded(value, 3)
}

impl SceneEditor {
    /// Meshes that were made by code have no name, and so leave `mesh` out.
    pub(super) fn variety_values(&self, world: &World, name: &str) -> Result<Values> {
        let variety = find(world, name);
        let meshes = meshes_of(&self.meshes, variety);
        let names = MeshNames::new(&self.mesh_files);
        let mut keys = VarietyKeys {
            vertex_colors: !names.lost_vertex_colors(meshes),
            ..variety_keys(variety, &self.meshes)
        };
        for mesh in meshes {
            let Some(name) = names.find(mesh, &keys, &self.folder) else {
                keys.meshes.clear();
                break;
            };
            keys.meshes.push(name);
        }
        values::of(&VARIETY, &keys)
    }

    pub(super) fn replace_variety(
        &mut self,
        world: &mut World,
        name: &str,
        old: &Values,
        mut new: Values,
    ) -> Result<()> {
        follow_sampler(find(world, name), old, &mut new);
        let levels =
            |values: &Values| values.get("lod").and_then(Json::as_array).map_or(1, |lod| lod.len() + 1);
        let [old_levels, new_levels] = [levels(old), levels(&new)];
        if let Some(Json::Array(meshes)) = new.get_mut("mesh").filter(|_| new_levels < old_levels) {
            meshes.truncate(new_levels);
        }
        let differs = |key: &str| old.get(key) != new.get(key);
        let is_named = old.contains_key("mesh");
        if differs("vertex_colors") && !is_named {
            return Err(EditError::new("its meshes have no file yet; save the scene first"));
        }
        let needs_meshes =
            differs("mesh") || differs("vertex_colors") || is_named && new_levels != old_levels;

        let keys = values::read_one(world, "foliage_variety", new)?;
        let loaded = needs_meshes.then(|| self.load_meshes(&keys)).transpose()?;
        let VarietyKeys { variety, bounds, .. } = &keys.foliage_varieties[0];
        let meshes = loaded.as_ref().map_or(meshes_of(&self.meshes, variety), |loaded| &loaded.meshes);
        let variety = variety.clone().with_bounds(bounds.unwrap_or_else(|| Mesh::bounds_around(meshes)));

        let mut flora = world.flora().clone();
        if variety.lattice_name() == find(world, name).lattice_name() {
            agree_on_lattice(&mut flora, &variety);
        }
        flora.variety_mut(name).expect("the part is in the world").clone_from(&variety);
        world.set_flora(flora)?;
        loaded.into_iter().for_each(|loaded| self.keep_meshes(name, loaded));
        Ok(())
    }

    /// Those of the one hand-placed variety of `keys`.
    pub(super) fn load_meshes(&self, keys: &TopKeys) -> Result<Loaded> {
        let mut inputs = Inputs::default();
        let (_, meshes) = FloraLoader::new(&Store::disk(), &self.folder, &mut inputs).load(keys)?;
        Ok(Loaded { meshes: meshes.into_values().next().unwrap_or_default(), inputs })
    }

    /// A save knows a mesh's file by the mesh's address, so a file that was read before keeps the meshes that it gave then.
    pub(super) fn keep_meshes(&mut self, variety: &str, Loaded { mut meshes, inputs }: Loaded) {
        for levels in inputs.mesh_files.chunk_by(|(_, path), (_, other)| path == other) {
            let path = &levels[0].1;
            let known: Vec<_> = self.mesh_files.iter().filter(|(_, own)| own == path).cloned().collect();
            if known == levels {
                for mesh in &mut meshes {
                    let level = levels.iter().position(|(new, _)| Arc::ptr_eq(new, mesh));
                    level.into_iter().for_each(|level| *mesh = known[level].0.clone());
                }
            } else {
                self.mesh_files.retain(|(_, own)| own != path);
                self.mesh_files.extend_from_slice(levels);
            }
        }
        self.new_files.extend(inputs.files);
        self.meshes.insert(variety.into(), meshes);
    }
}

/// Gives a new sampler its own default jitter, and as many plants as the old one had.
fn follow_sampler(variety: &Variety, old: &Values, new: &mut Values) {
    let placement = &variety.placement;
    if old.get("sampler") == new.get("sampler") {
        return;
    }
    if placement.jitter == crate::keys::default_jitter(placement.sampler) {
        new.remove("jitter");
    }
    match new.get("sampler").and_then(Json::as_str) {
        Some("grid" | "halton") if matches!(placement.sampler, Sampler::Poisson | Sampler::Rows) => {
            new.insert(
                "density".into(),
                json!(rounded(placement.points_per_square_metre()).clamp(1e-6, 1e4)),
            );
        }
        Some("path") => {
            drop(new.insert("spacing".into(), new.get("spacing").map_or(Json::Null, |both| both[0].clone())))
        }
        _ => {}
    }
    if new.get("sampler").is_some_and(|word| word != "path")
        && new.get("yaw_from").is_some_and(|word| word == "path")
    {
        new.remove("yaw_from");
    }
}

/// Varieties on one lattice must agree on all that decides its points.
fn agree_on_lattice(flora: &mut Flora, changed: &Variety) {
    if flora.foliage.iter().any(|placed| placed.name == changed.name) {
        return;
    }
    let grown = flora.grass.iter_mut().flat_map(|grass| &mut grass.varieties);
    for variety in grown.filter(|variety| variety.lattice_name() == changed.lattice_name()) {
        let own = &mut variety.placement;
        own.sampler = changed.placement.sampler;
        own.density = changed.placement.density;
        own.min_distance = changed.placement.min_distance;
        own.jitter = changed.placement.jitter;
        own.spacing = changed.placement.spacing;
        own.angle = changed.placement.angle;
        own.along.clone_from(&changed.placement.along);
        own.offset.clone_from(&changed.placement.offset);
    }
}
