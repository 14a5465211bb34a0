//! From a scene's text to its world.

use std::fmt::Display;
use std::path::Path;

use sward_runtime::foliage::Foliage;
use sward_runtime::{Flora, Removals, World};

use super::error::{Fault, Result};
use super::meshes::MeshLoader;
use crate::scene::Saved;
use super::node::{Fields, Node};
use super::terrain_keys::TerrainKeys;
use super::{Inputs, Meshes, Scene, SceneError, tint_of, exclude_keys, flora_keys, ground, keys, paths, text};

impl Scene {
    /// Reads a scene file and every file that it names. Images are decoded on rayon's threads.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let text::Text { text, note, .. } = text::Text::read(path)?;
        let mut inputs = Inputs { files: vec![path.into()], notes: Vec::from_iter(note), ..Inputs::default() };
        let (world, meshes) =
            load(&text, paths::folder_of(path), &mut inputs).map_err(|fault| fault.locate(path, &text))?;
        let saved = Some(Saved { world: world.clone(), meshes: meshes.clone() });
        Ok(Self { world, meshes, notes: std::mem::take(&mut inputs.notes), inputs, saved })
    }
}

/// Every key is checked before any image is decoded, so a slip in a large scene shows at once.
fn load(text: &str, folder: &Path, inputs: &mut Inputs) -> Result<(World, Meshes)> {
    let document = text::parse(text)?;
    let top = Node::root(document.as_table()).fields(keys::TOP)?;
    let terrain_keys = TerrainKeys::parse(top, folder)?;
    let mut loader = MeshLoader::new(folder, inputs);
    let flora = flora_keys::parse(top, &terrain_keys.settings.layers, &mut loader)?;
    let meshes = loader.meshes;
    let excludes = exclude_keys::parse(top, &flora)?;
    let foliage = stored(top, "foliage", folder, inputs, Foliage::from_bytes)?;
    let removals = stored(top, "removals", folder, inputs, Removals::from_bytes)?;

    let locate = |error| flora_keys::locate(top, error);
    let terrain = ground::load(&terrain_keys, inputs, |layout| flora.check(layout).map_err(locate))?;
    let mut world = World::new(terrain, flora).map_err(locate)?;
    for exclude in excludes {
        let varieties: Vec<&str> = exclude.varieties.iter().map(String::as_str).collect();
        world.add_exclusion(exclude.exclusion, &varieties).map_err(|error| Fault::new(exclude.at, error))?;
    }
    if let Some(foliage) = foliage {
        for name in foliage.varieties() {
            if !world.flora().foliage.iter().any(|variety| variety.name == *name) {
                inputs.notes.push(format!(
                    "the foliage file has {} plants of {name:?}, which is no [[foliage_variety]]; \
                     they are kept, but do not appear",
                    foliage.len(name)
                ));
            }
        }
        world.set_foliage(foliage);
    }
    if let Some(removals) = removals {
        inputs.notes.extend(world.set_removals(removals).iter().map(ToString::to_string));
    }
    inputs.notes.extend(idle_settings(world.flora()));
    Ok((world, meshes))
}

/// Notes on settings that are valid but can have no effect, which is mostly a slip.
fn idle_settings(flora: &Flora) -> Vec<String> {
    let bare = flora.grass.iter().filter(|grass| grass.varieties.is_empty());
    let bare = bare
        .map(|grass| format!("grass type {:?} has no [[grass.variety]], so it grows nothing", grass.name));
    let grown = flora.grass.iter().flat_map(|grass| &grass.varieties);
    let lattices: Vec<&String> =
        grown.clone().map(|variety| variety.lattice.as_ref().unwrap_or(&variety.name)).collect();
    let lone = grown.zip(&lattices).filter(|(variety, lattice)| {
        variety.share != 1.0
            && variety.share != 0.0
            && lattices.iter().filter(|other| other == lattice).count() == 1
    });
    let lone = lone.map(|(variety, lattice)| {
        format!(
            "variety {:?} is alone on the lattice {lattice:?}, so its `share` does nothing; `amount` thins",
            variety.name
        )
    });
    let untinted =
        flora.varieties().filter(|variety| !variety.user["color"].is_null() && tint_of(variety).is_none());
    let untinted = untinted.map(|variety| {
        format!(
            "variety {:?} has the `user.color` {}, which sward's pictures ignore; they take [r, g, b], each 0 or more",
            variety.name, variety.user["color"]
        )
    });
    bare.chain(lone).chain(untinted).collect()
}

/// Reads the file of plants or removals that `key` names.
fn stored<T, E: Display>(
    top: Fields<'_>,
    key: &str,
    folder: &Path,
    inputs: &mut Inputs,
    from_bytes: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<Option<T>> {
    top.read(key, |node| {
        let path = paths::resolve(folder, &node.string()?);
        let fault =
            |cause: &dyn Display| Fault::new(node.at, format_args!("{key} file {}: {cause}", path.display()));
        let bytes = paths::read(&path).map_err(|cause| fault(&(cause + &paths::suggestion(&path))))?;
        inputs.add_file(path.clone());
        from_bytes(&bytes).map_err(|error| fault(&error))
    })
}
