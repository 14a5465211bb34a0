//! All that a scene says about plants, which needs no terrain to be read.

use std::fmt::Display;
use std::path::Path;

use sward_runtime::{Flora, FloraError, Foliage, Removals, TerrainSource, World};

use super::flora::{FloraLoader, check_excluded_names};
use super::notes;
use crate::error::{Fault, Result};
use crate::keys::{Exclude, TopKeys};
use crate::table::forms::Located;
use crate::{Inputs, Meshes, Store};

#[derive(Clone)]
pub struct Plants {
    pub flora: Flora,
    excludes: Vec<Exclude>,
    foliage: Option<Foliage>,
    removals: Option<Removals>,
}

impl Plants {
    /// `excludes` are those of `keys`.
    pub fn read(
        keys: &TopKeys,
        excludes: Vec<Exclude>,
        store: &Store<'_>,
        folder: &Path,
        inputs: &mut Inputs,
    ) -> Result<(Self, Meshes)> {
        let (flora, meshes) = FloraLoader::new(store, folder, inputs).load(keys)?;
        check_excluded_names(&excludes, &flora)?;
        let foliage = stored(keys.foliage.as_ref(), "foliage", store, folder, inputs, Foliage::from_bytes)?;
        let removals =
            stored(keys.removals.as_ref(), "removals", store, folder, inputs, Removals::from_bytes)?;
        Ok((Self { flora, excludes, foliage, removals }, meshes))
    }

    /// `locate` finds the place in the scene of a fault in the flora.
    pub fn into_world<S: TerrainSource>(
        self,
        terrain: S,
        locate: impl FnOnce(FloraError) -> Fault,
        noted: &mut Vec<String>,
    ) -> Result<World<S>> {
        let mut world = World::new(terrain, self.flora).map_err(locate)?;
        for exclude in self.excludes {
            let varieties: Vec<&str> = exclude.varieties.iter().map(|name| name.text.as_str()).collect();
            world
                .add_exclusion(exclude.exclusion, &varieties)
                .map_err(|error| Fault::new(exclude.at, error))?;
        }
        if let Some(foliage) = self.foliage {
            noted.extend(notes::idle_foliage(world.flora(), &foliage));
            world.set_foliage(foliage);
        }
        if let Some(removals) = self.removals {
            noted.extend(world.set_removals(removals).iter().map(ToString::to_string));
        }
        noted.extend(notes::idle_settings(world.flora()));
        noted.extend(notes::lookalike_names(world.flora()));
        Ok(world)
    }
}

/// Reads the file of hand-placed plants or of removals, if the scene names one. `role` is for messages.
fn stored<T, E: Display>(
    name: Option<&Located>,
    role: &str,
    store: &Store<'_>,
    folder: &Path,
    inputs: &mut Inputs,
    from_bytes: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<Option<T>> {
    let Some(name) = name else { return Ok(None) };
    let path = store.resolve(folder, &name.text);
    let fault =
        |cause: &dyn Display| Fault::new(name.at, format_args!("{role} file {}: {cause}", path.display()));
    let bytes = store.read(&path).map_err(|cause| fault(&(cause + &store.suggestion(&path))))?;
    inputs.add_file(path.clone());
    from_bytes(&bytes).map(Some).map_err(|error| fault(&error))
}
