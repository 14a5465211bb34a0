//! Editing a loaded scene by its keys, for a viewer or an engine's own editor.
//!
//! A part's keys are written from the world by the scene's [tables of keys](crate::keys), changed, and read back by the
//! same tables. So a new key can be edited with no work here, and a value is checked just as it is in a file.

mod error;
mod exclusions;
mod ground;
mod key;
mod members;
mod part;
mod renaming;
mod unsaved_paint;
mod values;
mod varieties;

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value as Json;
use sward_mesh::Mesh;
use sward_runtime::World;

pub use error::EditError;
pub(crate) use ground::{Ground, GroundTables};
pub use key::{KeyKind, SceneKey};
pub use part::ScenePart;
pub(crate) use renaming::{FirstNames, move_key};
use values::Values;
pub(crate) use values::inline_table;

use crate::keys::{EXCLUDE, GRASS, GrassKeys, LAYER, PATH, TERRAIN, TOP, TopKeys, VARIETY};
use crate::{GroundColors, Inputs, Meshes, Scene, paths};

type Result<T> = std::result::Result<T, EditError>;

/// Edits a [`World`] by the keys of its scene, and holds all that those keys say besides the world.
///
/// An edit that fails changes nothing. For undo, keep a clone of the editor with a [checkpoint](World::checkpoint) of
/// the world; both are cheap.
///
/// ```
/// use sward_scene::{Scene, ScenePart};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("scene.toml");
/// # std::fs::write(folder.path().join("flat.r16"), [0; 2 * 65 * 65])?;
/// # std::fs::write(&path, "[terrain]\nheightmap = 'flat.r16'\nheight_range = [0, 9]\n[[grass]]\nname = 'wood'")?;
/// let mut scene = Scene::load(&path)?;
/// let mut world = scene.world.clone();
/// let mut editor = scene.editor();
///
/// let oak = editor.add_variety(&mut world, Some("wood"), "oak", "builtin:tree")?;
/// editor.set(&mut world, &oak, "density", Some(0.01.into()))?;
/// let wood = ScenePart::Grass("wood".into());
/// let mistake = editor.set(&mut world, &wood, "mask", Some("1 - slop".into())).unwrap_err();
/// assert_eq!(mistake.offset(), Some(4));
///
/// scene.take_edits(&editor);
/// scene.save(&world)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct SceneEditor {
    /// As [`Scene::meshes`].
    pub meshes: Meshes,
    /// As [`Scene::colors`].
    pub colors: GroundColors,
    /// What the scene's paths are relative to.
    folder: PathBuf,
    mesh_files: Vec<(Arc<Mesh>, PathBuf)>,
    /// The files that were read for meshes since the scene was loaded.
    new_files: Vec<PathBuf>,
    ground: Arc<Ground>,
    first_names: FirstNames,
}

/// What a scene knows of its editor.
#[derive(Clone, Default)]
pub(crate) struct Edits {
    /// Its address tells one load from another.
    pub load: Arc<()>,
    /// That of the ground in the scene's file. See [`Ground::edition`].
    pub edition: Arc<()>,
    /// The ground to save, if its keys were edited.
    pub ground: Option<Arc<Ground>>,
    pub first_names: FirstNames,
    /// As they were at the last save.
    pub saved_first_names: FirstNames,
}

impl Scene {
    /// An editor for [`Scene::world`], or for a clone of it.
    pub fn editor(&self) -> SceneEditor {
        SceneEditor {
            meshes: self.meshes.clone(),
            colors: self.colors.clone(),
            folder: self.folder().into(),
            mesh_files: self.inputs.mesh_files.clone(),
            new_files: Vec::new(),
            ground: self.inputs.edits.ground.clone().unwrap_or_else(|| Arc::new(Ground::of(self))),
            first_names: self.inputs.edits.first_names.clone(),
        }
    }

    /// Takes an editor's meshes, colours and images, for the next [save](Scene::save) of its world.
    pub fn take_edits(&mut self, editor: &SceneEditor) {
        self.meshes.clone_from(&editor.meshes);
        self.colors.clone_from(&editor.colors);
        let Inputs { files, mesh_files, edits, .. } = &mut self.inputs;
        mesh_files.clone_from(&editor.mesh_files);
        edits.first_names.clone_from(&editor.first_names);
        let is_edited = Arc::ptr_eq(&editor.ground.load, &edits.load)
            && !Arc::ptr_eq(&editor.ground.edition, &edits.edition);
        edits.ground = is_edited.then(|| editor.ground.clone());
        if !files.is_empty() {
            files.extend(editor.new_files.iter().cloned());
            self.inputs.drop_repeated_files();
        }
    }

    fn folder(&self) -> &std::path::Path {
        paths::folder_of(self.path().unwrap_or("".as_ref()))
    }
}

impl SceneEditor {
    /// Learns the files that a save has written. Call it after a save, and on a clone from before a save or a load.
    pub fn catch_up(&mut self, saved: &Scene) {
        self.folder = saved.folder().into();
        let is_saved = Arc::ptr_eq(&self.ground.edition, &saved.inputs.edits.edition);
        // The images of an earlier load may have been changed since.
        let is_stale = !Arc::ptr_eq(&self.ground.load, &saved.inputs.edits.load);
        if is_stale || is_saved && !Arc::ptr_eq(&self.ground.inputs.text, &saved.inputs.text) {
            self.ground = Arc::new(Ground::of(saved));
        }
        let is_new = |(mesh, _): &&(Arc<Mesh>, PathBuf)| {
            !self.mesh_files.iter().any(|(own, _)| Arc::ptr_eq(own, mesh))
        };
        let is_used = |(mesh, _): &&(Arc<Mesh>, PathBuf)| {
            self.meshes.values().flatten().any(|own| Arc::ptr_eq(own, mesh))
        };
        let written: Vec<_> =
            saved.inputs.mesh_files.iter().filter(is_new).filter(is_used).cloned().collect();
        self.mesh_files.extend(written);
    }

    /// Whether the two differ in nothing that a save would write.
    pub fn is_like(&self, other: &Self) -> bool {
        self.has_images_of(other) && self.colors == other.colors && self.meshes == other.meshes
    }

    /// Whether no key of the terrain or of a layer's image was edited between the two.
    #[doc(hidden)]
    pub fn has_images_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.ground.edition, &other.ground.edition)
    }

    /// Takes another editor's terrain and layer keys, when its scene was loaded again and the images had not changed.
    #[doc(hidden)]
    pub fn take_images_of(&mut self, other: &Self) {
        self.ground = Arc::new(Ground { load: self.ground.load.clone(), ..(*other.ground).clone() });
        self.colors.image.clone_from(&other.colors.image);
    }

    /// Takes another editor's meshes, with the files that they came from.
    #[doc(hidden)]
    pub fn take_meshes_of(&mut self, other: &Self) {
        self.meshes.clone_from(&other.meshes);
        self.mesh_files.clone_from(&other.mesh_files);
        self.new_files.clone_from(&other.new_files);
        self.first_names.clone_from(&other.first_names);
    }

    /// The folder that paths in the keys start from.
    pub fn folder(&self) -> &std::path::Path {
        &self.folder
    }

    /// The keys that apply to a part as it is now, in the order of the manual. There are none if the part is gone.
    pub fn keys(&self, world: &World, part: &ScenePart) -> Vec<SceneKey> {
        let Ok(values) = self.values(world, part) else { return Vec::new() };
        let mut keys = self.all_keys(world, part, &values);
        // An exclusion keeps the kind of shape that it was made with.
        keys.retain(|key| key.applies(&values) && (!key.is_alternative || values.contains_key(key.name)));
        keys
    }

    /// The values that a part's keys have, each in the form that its [kind](SceneKey::kind) describes.
    pub fn values(&self, world: &World, part: &ScenePart) -> Result<serde_json::Map<String, Json>> {
        if !part.is_in(world) {
            return Err(EditError::new(format_args!("there is no {part}")));
        }
        let flora = world.flora();
        let named = |name: &str, mut values: Values| {
            values.insert("name".into(), name.into());
            values
        };
        let written = match part {
            ScenePart::Top => values::of(&TOP, &TopKeys { seed: flora.seed, ..TopKeys::default() })?,
            ScenePart::Terrain | ScenePart::Layer(_) => self.ground_values(part),
            ScenePart::Path(name) => named(name, values::of(&PATH, &flora.paths[name])?),
            ScenePart::Mask(name) => {
                named(name, Values::from_iter([("mask".into(), flora.masks[name].as_str().into())]))
            }
            ScenePart::Grass(name) => {
                let grass = flora.grass.iter().find(|grass| grass.name == *name).cloned().unwrap_or_default();
                values::of(&GRASS, &GrassKeys { grass, varieties: Vec::new() })?
            }
            ScenePart::Variety(name) => self.variety_values(world, name)?,
            ScenePart::Exclusion(id) => exclusions::values_of(world, *id)?,
        };
        Ok(values::in_full(&self.all_keys(world, part, &written), written))
    }

    /// Gives a key a value, or with `None` its default, and returns the part, which a new `name` changes.
    ///
    /// The keys that the value rules out are dropped, and those that it calls for get their [example](SceneKey::example).
    /// One end of a range pushes the other along. The varieties on one lattice change together, and a renamed variety
    /// keeps its plants, unless that reorders the names of those with an equal share of its lattice.
    /// A key of the terrain or of a layer's image has the images read again.
    pub fn set(
        &mut self,
        world: &mut World,
        part: &ScenePart,
        key: &str,
        value: Option<Json>,
    ) -> Result<ScenePart> {
        let old = self.values(world, part)?;
        let keys = self.all_keys(world, part, &old);
        if keys.iter().all(|own| own.name != key) {
            return Err(EditError::new(format_args!("the {part} has no key `{key}` to edit")));
        }
        if key == "name" {
            let name = value.as_ref().and_then(Json::as_str).unwrap_or_default();
            return self.rename(world, part, name);
        }
        let mut new = old.clone();
        match value {
            Some(value) => new.insert(key.into(), value),
            None => new.remove(key),
        };
        values::reconcile(&keys, &old, &mut new);
        let mut pushed = new.clone();
        values::push_ranges(&old, &mut pushed);
        match self.replace(world, part, &old, new.clone()) {
            Err(error) if pushed != new => self.replace(world, part, &old, pushed).map_err(|_| error),
            outcome => outcome,
        }?;
        Ok(part.clone())
    }

    fn all_keys(&self, world: &World, part: &ScenePart, values: &Values) -> Vec<SceneKey> {
        let of = |outline| SceneKey::all(outline, world);
        let name =
            || SceneKey::name("Unique among the layers, masks and paths. What uses it follows a new name.");
        match part {
            // A save names the files of hand-placed plants and of removals.
            ScenePart::Top => {
                of(TOP.outline()).into_iter().filter(|key| !matches!(key.kind, KeyKind::File(_))).collect()
            }
            ScenePart::Terrain => ground::terrain_keys(of(TERRAIN.outline()), world),
            ScenePart::Layer(_) => ground::layer_keys(of(LAYER.outline()), values),
            ScenePart::Path(_) => [name()].into_iter().chain(of(PATH.outline())).collect(),
            ScenePart::Mask(_) => vec![name(), SceneKey::expression()],
            ScenePart::Grass(_) => of(GRASS.outline()),
            ScenePart::Variety(name) => varieties::adapted(of(VARIETY.outline()), world, name),
            ScenePart::Exclusion(_) => of(EXCLUDE.outline()),
        }
    }

    /// Gives a part all its values at once.
    fn replace(&mut self, world: &mut World, part: &ScenePart, old: &Values, mut new: Values) -> Result<()> {
        let mut flora = world.flora().clone();
        match part {
            ScenePart::Terrain | ScenePart::Layer(_) => return self.replace_ground(world, part, old, new),
            ScenePart::Variety(name) => return self.replace_variety(world, name, old, new),
            ScenePart::Exclusion(id) => return exclusions::replace(world, *id, new),
            ScenePart::Top => flora.seed = values::read(world, new)?.seed,
            ScenePart::Path(name) => {
                new.remove("name");
                flora.paths.insert(name.clone(), values::read_path(&new)?);
            }
            ScenePart::Mask(name) => {
                let text = new.get("mask").and_then(Json::as_str).unwrap_or_default();
                flora.masks.insert(name.clone(), text.into());
            }
            ScenePart::Grass(name) => {
                let read = values::read_one(world, "grass", new)?.grass.remove(0).grass;
                for grass in flora.grass.iter_mut().filter(|grass| grass.name == *name) {
                    let varieties = std::mem::take(&mut grass.varieties);
                    grass.clone_from(&read);
                    grass.varieties = varieties;
                }
            }
        }
        world.set_flora(flora).map_err(|error| EditError::in_part(&error, part, world.flora()))
    }
}

impl std::fmt::Debug for SceneEditor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SceneEditor").field("folder", &self.folder).finish_non_exhaustive()
    }
}
